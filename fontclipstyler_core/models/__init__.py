"""The pretrained models, the hardware that they run on, and the one optimising loop."""
