-- Bad input gets one message with the script's line, exit status 1, and no file.
local t = require "harness"

local CASES = {
  { "camera { look_from = vec3(1) }", "camera: unknown field 'look_from' (did you mean 'lookfrom'?)" },
  { "render { samples_per_pixel = 4 }", "did you mean 'samples'?" },
  { "render { image_width = 4 }", "did you mean 'width'?" },
  { "camera { image_width = 4 }", "camera: unknown field 'image_width' (did you mean render{width = ...}?)" },
  { "camera { samples_per_pixel = 4 }", "render{samples = ...}" },
  { "camera { aspect_ratio = 1 }", "render{aspect_ratio = ...}" },
  { "camera { max_depth = 4 }", "render{max_depth = ...}" },
  { "camera { background = 0 }", "render{background = ...}" },
  { "camera(vec3(1), vec3(0), { lookat = vec3(2) })", "'lookat' is given twice" },
  { "material:principled { roughness = 1 }", "call it with a dot" },
  { "render { widht = 4 }", "did you mean 'width'?" },
  { "material.lambertain(1)", "material: unknown field 'lambertain' (did you mean 'lambertian'?)" },
  { "sphere(vec3(0), 1):translat(vec3(1))", "did you mean 'translate'?" },
  { "local v = vec3(1).w", "vec3: unknown field 'w'" },
  { "vec3(1).x = 2", "'x' cannot be set" },
  { "sphere(vec3(0), '1')", "sphere: 'radius' must be a number, not the string \"1\"" },
  { "sphere(vec3(0))", "'radius' is missing" },
  { "sphere({ 0, 0 }, 1)", "'center' must be a vec3" },
  { "sphere(0, 0, 0, 1)", "too many arguments: it takes (center, radius, material)" },
  { "sphere { vec3(0), 1, radius = 2 }", "'radius' is given twice" },
  { "sphere(vec3(0), 1, color(1))", "'material' must be a material, not a vec3" },
  { "sphere(vec3(0), 0 / 0)", "'radius' must be finite, not NaN" },
  { "sphere(vec3(0) / 0, 1)", "'center' must be finite, not NaN" },
  { "vec3(1, 0 / 0, 0)", "'y' must be finite, not NaN" },
  { "vec3(1, 2)", "'z' is missing" },
  { "local v = vec3(1) + nil", "+ needs a vec3 or a number, not nil" },
  { "vec3(1).length()", "call it with a colon" },
  { "color('red')", "must look like \"#87ceeb\"" },
  { "material.lambertian(color(255, 0, 0))", "'albedo' must be from 0 to 1" },
  { "material.metal(1, -0.1)", "'fuzz' must be from 0 to 1" },
  { "material.dielectric(0)", "'ior' must be from" },
  { "sphere(vec3(0), 1):scale(0)", "must not be zero" },
  { "sphere(vec3(0), 1):rotate(vec3.zero, 5)", "'axis' must not be the zero vector" },
  { "ray(vec3(1), vec3(0))", "'direction' must not be the zero vector" },
  { "camera { lookfrom = vec3(1), lookat = vec3(1) }", "'lookfrom' and 'lookat' are the same point" },
  { "camera { vup = vec3.forward }", "'vup' is parallel" },
  { "camera { vfov = 180 }", "'vfov' must be above 0 and below 180" },
  { "camera { vfov = 20, hfov = 30 }", "give 'vfov' or 'hfov', not both" },
  { "camera { focus_dist = 0 }", "'focus_dist' must be above 0" },
  { "for _ = 1, 2 do camera = camera {} end", "a variable has taken its name" },
  { "for _ = 1, 2 do color = color(1) end", "'color' is no longer a constructor" },
  { "for _ = 1, 2 do material = material.metal(1) end", "a variable has taken the name" },
  { "render { camera = { vfov = 20 } }", "'camera' must be a camera, not a table" },
  { "render { width = 1e6 }", "'width' must be from 1 to 32768" },
  { "render { width = 30000, height = 30000 }", "too large" },
  { "render { aspect_ratio = 1e-9 }", "'height' must be from 1 to 32768" },
  { "render { width = 4, height = 4, aspect_ratio = 2 }", "'aspect_ratio' disagrees" },
  { "image(30000, 30000)", "too large" },
  { "image(2, 2):get(0, 1)", "'x' must be from 1 to 2" },
  { "render { samples = 2.5 }", "'samples' must be a whole number" },
  { "render { max_depth = 0 }", "'max_depth' must be from 1" },
  { "render { antialias = 0 }", "'antialias' must be true or false" },
  { "render { gamma = 0 }", "'gamma' must be above 0" },
  { "render { background = -1 }", "'background' must be from 0" },
  { "render { output = 'a.bmp' }", "cannot write 'a.bmp': the name must end in" },
  { "local s = sphere(vec3(0), 1) render { world = { s, { s, nil, s } } }", "world[2][2] is nil" },
  { "render { world = { vec3(1) } }", "world[1] must be a shape, not a vec3" },
  { "render { world = { ball = sphere(vec3(0), 1) } }", "has the key 'ball'" },
  { "local w = {} w[1] = w render { world = w }", "contains itself" },
  { "local w = sphere(vec3(0), 1) for _ = 1, 60 do w = { w, { w } } end render { world = w }",
    "too many shapes" },
  { "local w = group {} for _ = 1, 1e5 do w = group { w } end", "nested too deeply" },
  { "render { world = { sphere(vec3(0), 1), sphere(vec3(1e300), 2) } }", "spans too much" },
  { "render { camera = camera { lookfrom = vec3(1e99) } }", "'camera' is too far" },
  { "table.sort { {}, {} }", "attempt to compare" },
  { "error {}", "error raised with a table" },
  { "render { output = \u{201C}a.png\u{201D} }", "curly quote" },
}

for _, case in ipairs(CASES) do
  t.test(case[1], function()
    t.write("scene.lua", "-- line 1\n" .. case[1])
    local run = t.rtlua("scene.lua")
    t.contains(run.err, case[2])
    assert(run.err:find("^rtlua: scene%.lua:2: [^\n]*\n$"), run.err)
    t.equal(run.status, 1)
    t.equal(t.files(), "scene.lua")
  end)
end

t.test("a long list with stray keys is refused, wherever Lua keeps them", function()
  local ball = sphere(vec3.zero, 1)
  for extra = 1, 30 do
    local list = {}
    for i = 1, 5 do list[9000 + extra * i] = ball end
    for i = 1, 4097 do list[i] = ball end
    t.contains(select(2, pcall(group, list)), "is nil")
  end
end)

t.finish()
