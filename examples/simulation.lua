-- Balls pour onto a mirror dome. Each frame follows from the one before, and the animation can still be
-- sharded and resumed: every run steps through all the frames, and traces only its own.
local FRAMES, FPS, STEPS_PER_FRAME, BALLS = 180, 30, 4, 60
local RADIUS, DOME_RADIUS, GRAVITY, BOUNCE, ROLLING_DRAG = 0.28, 1.3, vec3(0, -9.8, 0), 0.5, 0.08

local stage = {
  sphere(vec3(0, -1000, 0), 1000, material.lambertian(0.7)),
  sphere(vec3.zero, DOME_RADIUS, material.metal(0.85)),
}
local balls = {}

local function pour()
  balls[#balls + 1] = {
    position = vec3(0, 5, 0) + vec3.random(-0.55, 0.55),
    velocity = vec3.zero,
    paint = material.lambertian(color.hsv(360 * #balls / BALLS, 0.8, 0.95)),
  }
end

-- Against something that does not move, and that the ball has entered by `depth`.
local function rebound(ball, normal, depth)
  if depth <= 0 then return end
  ball.position = ball.position + depth * normal
  ball.velocity = (ball.velocity - (1 + BOUNCE) * math.min(ball.velocity:dot(normal), 0) * normal) * (1 - ROLLING_DRAG)
end

local function collide(a, b)
  local apart = a.position - b.position
  local depth = 2 * RADIUS - apart:length()
  if depth <= 0 then return end
  local normal = apart:unit()
  local kick = (1 + BOUNCE) / 2 * math.min((a.velocity - b.velocity):dot(normal), 0) * normal
  a.position, b.position = a.position + depth / 2 * normal, b.position - depth / 2 * normal
  a.velocity, b.velocity = a.velocity - kick, b.velocity + kick
end

local function step(seconds)
  for i, ball in ipairs(balls) do
    ball.velocity = ball.velocity + GRAVITY * seconds
    ball.position = ball.position + ball.velocity * seconds
    for j = 1, i - 1 do collide(ball, balls[j]) end
    rebound(ball, ball.position:unit(), DOME_RADIUS + RADIUS - ball.position:length())
    rebound(ball, vec3.up, RADIUS - ball.position.y)
  end
end

animate {
  frames = FRAMES,
  fps = FPS,
  scene = function(_, frame)
    if frame % 2 == 1 and #balls < BALLS then pour() end
    for _ = 1, STEPS_PER_FRAME do step(1 / (FPS * STEPS_PER_FRAME)) end
    local world = { stage }
    for i, ball in ipairs(balls) do world[i + 1] = sphere(ball.position, RADIUS, ball.paint) end
    return { world = world }
  end,
  camera = camera { lookfrom = vec3(0, 5.5, 12), lookat = vec3(0, 0.8, 0), vfov = 27 },
  background = sky.gradient(color(0.2, 0.25, 0.4), color(1.3, 1.2, 1.05)),
  width = 960,
  height = 540,
  samples = 64,
}
