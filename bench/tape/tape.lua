-- Times renders on one instruction set. The goals hold for all but the baseline.
local isa, stock = arg[1], tonumber(arg[2])
local timing, missed = require "timing", false

local function report(label, figure, goal, met)
  local verdict = goal and isa ~= "baseline" and ("  (goal %s: %s)"):format(goal, met and "met" or "MISSED") or ""
  missed = missed or verdict:find("MISSED")
  print(("  %-64s %s%s"):format(label, figure, verdict))
end

-- The part of the plane that stock.lua covers fills the picture.
local function mandelbrot(label, width, samples, has_goal)
  local height = width * 5 // 6
  local function job(emit)
    local world = quad(vec3(-2, -1.25, 0), vec3(3, 0, 0), vec3(0, 2.5, 0), material.light(emit))
    local view = camera { lookfrom = vec3(-0.5, 0, 1), lookat = vec3(-0.5, 0, 0), ortho = 2.5 }
    return function()
      render { world = world, camera = view, width = width, height = height, samples = samples, output = false }
    end
  end
  local with, without = timing(job(require "mandelbrot"), job(0.5))
  local nanoseconds = (with - without) / (width * height * samples) * 1e9
  report(("Mandelbrot, %s: %.1f ns a path"):format(label, nanoseconds), ("%5.1fx"):format(stock / nanoseconds),
    has_goal and ">= 20x", stock >= 20 * nanoseconds)
end

-- The race's cover scene, with another paint on its ground.
local function cover(paint)
  local scene
  local names = setmetatable({
    render = function(fields) scene = fields end,
    sphere = function(center, radius, skin)
      return sphere(center, radius, radius == 1000 and material.lambertian(paint) or skin)
    end,
  }, { __index = _G })
  assert(loadfile(arg[0]:match("(.*)/") .. "/../race/scenes/cover.lua", "t", names))()
  scene.width, scene.height, scene.samples, scene.output = 320, 180, 32, false
  return function() render(scene) end
end

local function checker()
  local even, odd = color(0.2, 0.3, 0.1), color(0.9)
  local written, built_in = timing(cover(function(p)
    if (math.floor(p.x / 0.32) + math.floor(p.y / 0.32) + math.floor(p.z / 0.32)) % 2 == 0 then return even end
    return odd
  end), cover(texture.checker(0.32, even, odd)))
  report("cover with a checker in Lua, against texture.checker", ("%+5.1f%%"):format(100 * (written / built_in - 1)),
    "<= 15%", written <= 1.15 * built_in)
end

print(("%s, one thread; stock Lua takes %.0f ns a point"):format(isa, stock))
mandelbrot("480 pixels wide", 480, 32, true)
mandelbrot("6 pixels wide, where few steps can be skipped", 6, 204800)
checker()
os.exit(not missed)
