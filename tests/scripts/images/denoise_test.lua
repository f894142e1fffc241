-- denoise = true, with the real Open Image Denoise. Without it, only what must work then is tested.
local t = require "harness"

local SMALL = "-e 'for _ = 1, 2 do render{width = 16, samples = 2, output = \"##.png\"} end' "

local function without_library(words) return t.shell('RTLUA_OIDN="$PWD" "$RTLUA" ' .. words) end

t.test("without the library, it says how to get it before it traces", function()
  local run = without_library("--denoise -s 1000000000 " .. SMALL)
  t.equal(run.status, 1)
  t.contains(run.err, "conda-forge openimagedenoise")
  t.equal(t.files(), "")
  t.equal(without_library("--denoise --frames 3-4 " .. SMALL).status, 0)
  t.equal(without_library("--denoise -e 'render{width = 4, output = false}'").status, 0)
end)

-- Where RTLUA_OIDN is set, a library that cannot be loaded is a failure.
if not os.getenv("RTLUA_OIDN") and not pcall(render, { width = 1, denoise = true, output = false }) then
  print("Open Image Denoise is absent, so the tests that need it are skipped")
  return t.finish()
end

local function picture(fields)
  local all = { width = 48, height = 48, samples = 4, output = false }
  for name, value in pairs(fields) do all[name] = value end
  return render(all)
end

t.test("it takes most of the error away, and keeps a texture that is seen in a mirror", function()
  local checked = material.lambertian(texture.checker(0.5, 0.2, 0.9))
  local mirror = quad({ -1, -1, -2 }, { 2, 0, 0 }, { 0, 2, 0 }, material.metal(1))
  local world = { box(vec3(-3.1), vec3(3.1), checked), mirror, light.point { position = { 0, 2.5, 0 }, color = 4 } }
  local function of(fields)
    fields.world, fields.antialias, fields.max_depth = world, false, 5
    return picture(fields)
  end
  local truth = of { samples = 256, seed = 1 }
  assert(t.difference(of { denoise = true }, truth) < 0.5 * t.difference(of {}, truth))
end)

t.test("alpha is denoised too, and stays 0 and 1 where it was", function()
  local world = { volume(box({ -9, -9, -3 }, { 0, 9, -1 }), 0.4, 1), box({ -9, -9, -1 }, { 9, -1, -0.5 }) }
  local function of(denoise)
    return picture { world, camera { ortho = 4 }, transparent = true, denoise = denoise, passes = "id" }
  end
  local function alpha_error(image)
    local sum = 0
    for y = 1, 28 do
      for x = 1, 16 do sum = sum + math.abs(select(2, image:get(x, y)) - (1 - math.exp(-0.8))) end
    end
    return sum
  end
  local image = of(true)
  assert(alpha_error(image) < 0.3 * alpha_error(of(false)))
  t.equal(select(2, image:get(40, 10)), 0)
  t.equal(select(2, image:get(40, 45)), 1)
  t.equal(image:pass("id").width, 48)
end)

t.test("the noise of its guides does not stay, behind gauze or glass or in a cut-out's alpha", function()
  local wall = quad({ -9, -9, -3 }, { 18, 0, 0 }, { 0, 18, 0 }, material.lambertian(color(0.1, 0.8, 0.1)))
  local function sheet(fields) return quad({ -9, -9, -2 }, { 18, 0, 0 }, { 0, 18, 0 }, material.principled(fields)) end
  local gauze = sheet { color = color(0.8, 0.1, 0.1), alpha = 0.4 }
  local glass = sheet { color = 1, transmission = 1, roughness = 0, ior = 3, thin = true }
  -- Each picture is even, so neighbours differ only by noise. One sample of 32 moves a guide by over 0.02.
  local function grain(fields)
    fields.camera, fields.background, fields.samples, fields.denoise = camera { ortho = 0.3 }, 1, 64, true
    local image, sum = picture(fields), 0
    for y = 9, 40 do
      for x = 9, 40 do
        local a, a_alpha = image:get(x, y)
        local b, b_alpha = image:get(x + 1, y)
        sum = sum + (a - b):length() + math.abs(a_alpha - b_alpha)
      end
    end
    return sum / 32 ^ 2
  end
  t.near(grain { world = { wall, gauze } }, 0, 0.007)
  t.near(grain { world = { wall, glass } }, 0, 0.007)
  t.near(grain { world = gauze, transparent = true }, 0, 0.007)
end)

t.test("a transparent picture's edge gets no fringe", function()
  local red = color(0.8, 0.1, 0.1)
  local image = picture { world = sphere({ 0, 0, -2 }, 1, material.lambertian(red)), background = 1, samples = 16,
    transparent = true, denoise = true }
  for y = 1, 48 do
    for x = 1, 48 do
      local light, alpha = image:get(x, y)
      t.near(alpha * light, alpha * red, 0.1)
      local outside = math.sqrt((x - 24.5) ^ 2 + (y - 24.5) ^ 2) - 24 / math.sqrt(3)
      if math.abs(outside) > 0.71 then t.equal(alpha, outside > 0 and 0 or 1) end
    end
  end
end)

t.test("a caught shadow is denoised", function()
  local world = { sphere({ 0, 0, -3 }, 0.5), plane({ 0, -1, 0 }, vec3.up, material.shadow_catcher()) }
  local function floor_error(image, truth)
    local sum = 0
    for y = 30, 40 do
      for x = 12, 36 do sum = sum + math.abs(select(2, image:get(x, y)) - select(2, truth:get(x, y))) end
    end
    return sum
  end
  local truth = picture { world = world, transparent = true, samples = 256, seed = 1 }
  local clean = picture { world = world, transparent = true, denoise = true }
  assert(floor_error(clean, truth) < 0.5 * floor_error(picture { world = world, transparent = true }, truth))
end)

t.test("the bytes depend neither on the threads nor on the frames before", function()
  local video = [[--denoise -e 'for i = 1, 3 do
    render{world = sphere({0, 0, -2}, i / 3), width = i == 1 and 1 or 70, samples = 2, output = "x/##.pfm"} end' ]]
  t.succeeds("-j 1 " .. video)
  local whole = t.contents("x")
  t.succeeds("-j 3 --frames 3-3 " .. video)
  t.equal(t.contents("x"), whole)
end)

t.test("--resume traces a frame again to denoise it, and keeps one without the library", function()
  t.succeeds(SMALL)
  t.contains(t.succeeds("--resume --denoise " .. SMALL).err, "the settings have changed")
  t.contains(without_library("--resume --denoise " .. SMALL).err, "2 kept")
end)

t.test("the denoiser's process does not hold a script's pipe open", function()
  t.equal(t.shell("timeout " .. t.patience .. [[ "$RTLUA" -e 'local pipe = io.popen("cat", "w")
    render{width = 4, denoise = true, output = false}; pipe:close()']]).status, 0)
end)

t.test("a backdrop stays exact, beside a subject that is denoised", function()
  local photo = image(48, 48)
  for i = 0, 48 * 48 - 1 do photo:set(i % 48 + 1, i // 48 + 1, vec3.random()) end
  local clean = picture { world = sphere({ 0, 0, -3 }, 1, material.lambertian(0.5)), background = 0.25,
    backdrop = photo, exposure = 2, denoise = true }
  t.near(t.difference(clean:crop(1, 1, 48, 8), photo:crop(1, 1, 48, 8)), 0)
  t.near(clean:get(24, 24), 0.125, 0.01)
end)

t.test("a shadow that fades out leaves the backdrop exact at the picture's edge", function()
  local floor = plane({ 0, -1, 0 }, { 0, 1, 0 }, material.shadow_catcher { fade = 0.25 })
  local clean = picture { world = { sphere({ 0, 0, -2 }, 1), floor }, width = 64, height = 64, backdrop = 1,
    denoise = true }
  assert(clean:get(32, 52).r < 0.9)
  for x = 1, 64 do t.near(clean:get(x, 64), 1, 0) end
end)

t.finish()
