"""FontCLIPstyler and CLIPstyler as their papers give them. Equation numbers are FontCLIPstyler's."""
