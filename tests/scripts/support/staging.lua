-- The many ways to put the same few shapes in a world, none of which may change how they look.
local t, m, f = require "harness", require "measure", require "figures"
local AXIS = vec3(1, 2, 3)

-- A scale, a turn about AXIS and an offset. Each leaves level faces at right angles to what was +y.
local PLACES = {
  { "in place", vec3(1), 0, vec3(0) }, { "shifted", vec3(1), 0, vec3(0.3, 0.7, -1.1) },
  { "turned", vec3(1), 40, vec3(0) }, { "mirrored", vec3(-1, 1, 1), 110, vec3(1, 2, 3) },
  { "upside down", vec3(1, -1, 1), 0, vec3(0, 0.1, 0) }, { "stretched", vec3(3, 0.7, -1.3), 200, vec3(-7, 2, 5) },
  { "tiny", vec3(1e-4), 75, vec3(0) }, { "huge and far", vec3(300), 15, vec3(1e7, -2e7, 3e7) },
}

local function row(count, shape, step)
  local shapes = {}
  for i = 1, count do shapes[i] = shape:translate(step * i) end
  return group(shapes)
end

-- Both lie along the horizon, where they hide no light to speak of.
local DUST = row(4096, sphere({ -20, 0, 0 }, 1e-4), vec3(-1e-3, 0, 0))
local CROWD = row(24, box({ 3000, -15, -15 }, { 3030, 15, 15 }), vec3(40, 0, 0))

local COPIED, MOVING = { "copied", function(shape) return shape end }, { "moving", f.instanced }
local FORMS = { COPIED, COPIED, COPIED, COPIED, COPIED, MOVING, MOVING, MOVING,
  { "in a large group", function(shape) return group { shape, DUST } end } }

local function any(list) return list[math.random(#list)] end

local Stage = {}
Stage.__index = Stage

function Stage:point(p) return f.turned(vec3(p) * self.scale, AXIS, self.degrees) + self.offset end

-- Directions keep their angle to level faces, however the shapes are stretched.
function Stage:direction(d) return f.turned(vec3(d) * self.scale / self.scale:abs(), AXIS, self.degrees):unit() end

function Stage:place(shape) return shape:scale(self.scale):rotate(AXIS, self.degrees):translate(self.offset) end

function Stage:world(shapes)
  local world = { self.crowded and self:place(CROWD) }
  for i, shape in ipairs(shapes) do
    table.insert(world, self.reversed and 1 or #world + 1, self:place((self.forms[i] or COPIED)[2](shape)))
  end
  return world
end

-- The picture of a small patch about `at`, from `height` above it and `degrees` off the vertical. Past 90 degrees it
-- is seen from below. The sky is white, and `lamps` are not moved.
function Stage:view(shapes, fields)
  local angle, unit = math.rad(fields.degrees or 0), math.abs(self.scale.y)
  local back, height = self:direction { 0, math.cos(angle), math.sin(angle) }, (fields.height or 2) * unit
  local from = self:point(fields.at or vec3.zero) + back * height / math.abs(math.cos(angle))
  return m.render {
    world = { self:world(shapes), fields.lamps }, camera = m.beam(from, -back * unit, 0.02 * height),
    background = fields.background or 1, samples = fields.samples or 2, max_depth = fields.max_depth,
  }
end

local function random_stage()
  local place, forms = any(PLACES), { any(FORMS), any(FORMS) }
  local stage = { scale = place[2], degrees = place[3], offset = place[4], forms = forms }
  stage.reversed, stage.crowded = any { true, false }, any { true, false }
  return setmetatable(stage, Stage), ("%s, %s and %s%s%s"):format(place[1], forms[1][1], forms[2][1],
    stage.reversed and ", reversed" or "", stage.crowded and ", in a crowd" or "")
end

local staging = {}

-- Calls `body` with `count` stages, drawn from math.random.
function staging.each(count, body)
  local stages = {}
  for _ = 1, count * t.rounds do
    local stage, name = random_stage()
    stages[name] = stage
  end
  m.each(stages, body)
end

-- The same for each pair of an entry of `firsts` and one of `seconds`.
function staging.each_pair(firsts, seconds, count, body)
  m.each(firsts, function(first)
    m.each(seconds, function(second)
      staging.each(count, function(stage) body(stage, first, second) end)
    end)
  end)
end

return staging
