-- A model plays an animation from its file while the camera goes a quarter of the way round it.
turntable { model((require "robot")), animation = "Walk", frames = 30, turns = 0.25, width = 480, height = 480,
  samples = 32 }
