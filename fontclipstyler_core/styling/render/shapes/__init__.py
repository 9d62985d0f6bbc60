"""The shapes that letters can take. Each turns an Outline into a Build."""

from collections.abc import Callable

from fontclipstyler_core.styling.render.outline import Outline
from fontclipstyler_core.styling.render.parts import Build
from fontclipstyler_core.styling.render.shapes import gathered, hanging, luminous, solid
from fontclipstyler_core.styling.shape import Shape

BUILDERS: dict[str, Callable[[Outline, Shape], Build]] = {
    "flat": solid.flat,
    "bevelled": solid.bevelled,
    "rounded": solid.rounded,
    "inflated": solid.inflated,
    "extruded": solid.extruded,
    "carved": solid.carved,
    "sticker": solid.sticker,
    "dripping": hanging.dripping,
    "snow-capped": hanging.snow_capped,
    "neon-tube": luminous.neon_tube,
    "neon-outline": luminous.neon_outline,
    "burning": luminous.burning,
    "furry": gathered.furry,
    "heaped": gathered.heaped,
    "strands": gathered.strands,
    "threaded": gathered.threaded,
}
# How much bolder than others each makes the letters, if it differs.
SWELL = {"flat": 0.6, "carved": 0.7, "sticker": 0.7, "inflated": 1.35, "neon-tube": 0.3, "neon-outline": 0.5}
SWELL |= {"burning": 0.5, "furry": 0.5, "snow-capped": 0.8, "extruded": 0.8}
