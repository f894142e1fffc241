-- The contents of a NeRF transforms.json, for views that share one lens and size.

-- From OpenCV's world-to-camera to OpenGL's camera-to-world, whose y and z point the other way.
local function camera_to_world(m)
  local rows = {}
  for i = 1, 3 do
    local position = -(m[1][i] * m[1][4] + m[2][i] * m[2][4] + m[3][i] * m[3][4])
    rows[i] = { m[1][i], -m[2][i], -m[3][i], position }
  end
  -- NeRF's world has z up, so its y is our -z.
  return { rows[1], { -rows[3][1], -rows[3][2], -rows[3][3], -rows[3][4] }, rows[2], { 0, 0, 0, 1 } }
end

-- The original code adds ".png" to a path itself, and nerfstudio's own layout does not.
return function(views, extension)
  local width, height = views[1].width, views[1].height
  local k, frames = views[1].camera:matrices(width, height), {}
  for i, view in ipairs(views) do
    local _, world_to_camera = view.camera:matrices(width, height)
    frames[i] = { file_path = view.name .. extension, transform_matrix = camera_to_world(world_to_camera) }
  end
  return {
    camera_angle_x = 2 * math.atan(width / 2, k[1][1]), camera_model = "OPENCV",
    fl_x = k[1][1], fl_y = k[2][2], cx = k[1][3], cy = k[2][3], w = width, h = height,
    frames = frames,
  }
end
