local t, m = require "harness", require "measure"
local glow = material.light(1)

t.test("a parallel view has the height that it was given", function()
  for _, z in ipairs { -1, -100 } do
    local picture = m.render { world = quad({ 0, 0, z }, { 1, 0, 0 }, { 0, 1, 0 }, glow), width = 16, samples = 1,
      camera = camera { ortho = 4 }, antialias = false }
    t.near(m.reading(picture).mean, 1 / 32)
    t.near(picture:get(9, 4), 1)
  end
end)

t.test("a panorama has the view ahead in its middle", function()
  local picture = m.render { world = sphere(vec3.zero, 1, material.normal()), camera = camera { panorama = true },
    width = 6, height = 3, samples = 1, antialias = false }
  t.near(picture:get(5, 2), (1 - vec3.right) / 2, 1e-4)
  t.near(picture:get(4, 1), (1 - vec3(0.25, 0.75 ^ 0.5, -0.75 ^ 0.5 / 2)) / 2, 1e-4)
end)

t.test("a framed shape fits the picture, and nearly fills it", function()
  local subject = box({ 5, 5, 5 }, { 8, 6, 6 }, glow)
  for _, fields in ipairs { {}, { vfov = 10 }, { hfov = 40, lookfrom = { 0, 1, 0 } }, { ortho = true } } do
    for _, width in ipairs { 30, 150 } do
      fields.frame = { subject, plane(vec3.zero, vec3.up) }
      local picture = m.render { world = subject, camera = camera(fields), width = width, height = 60, samples = 1,
        antialias = false }
      local reach = 0
      for y = 1, 60 do
        for x = 1, width do
          local out = math.max(math.abs((2 * x - 1) / width - 1), math.abs((2 * y - 1) / 60 - 1))
          if picture:get(x, y).r > 0 then reach = math.max(reach, out) end
        end
      end
      assert(reach > 0.8 and reach < 0.95, reach)
    end
  end
end)

t.test("the focus is on lookat unless it is given, between keys too", function()
  t.equal(camera {}.focus_dist, 1)
  local halfway = keyframes { { 0, camera { { 0, 0, 2 }, vec3.zero, vfov = 20 } },
    { 1, camera { { 2, 0, 0 }, vec3.zero, vfov = 40 } } }(0.5)
  t.near(halfway.lookfrom, { 1, 0, 1 })
  t.near(halfway.vfov, 30)
  t.near(halfway.focus_dist, 2 ^ 0.5)
  t.near(keyframes { { 0, camera { ortho = 2 } }, { 1, camera { ortho = 4 } } }(0.5).ortho, 3)
  t.equal(keyframes { { 0, camera { panorama = true } }, { 1, camera { panorama = true } } }(0.5).panorama, true)
end)

t.test("a turntable's shutter blurs over its share of a frame", function()
  -- The middle pixel sees one face of a cube until it has turned by 45 degrees, of the shutter's 60.
  for _, spin in ipairs { "subject", "camera" } do
    t.write("s.lua", ([[turntable { { box(vec3(-1), vec3(1), material.lambertian(0)),
      quad({ -1, -1, 1.0001 }, { 2, 0, 0 }, { 0, 2, 0 }, material.light(1)) }, frames = 3, shutter = 0.5, spin = %q,
      elevation = 0, width = 15, height = 15, samples = 1024, antialias = false, output = "%s####.pfm" }]])
      :format(spin, spin))
    t.succeeds("s.lua --frames 1-1")
    t.near(image.load(t.folder .. "/" .. spin .. "0001.pfm"):get(8, 8).r, 0.75, 5 * (3 * 0.75 * 0.25 / 1024) ^ 0.5)
  end
end)

t.finish()
