-- The contents of a NeRF transforms.json, for views that share one lens and size.

-- From OpenCV's world-to-camera to OpenGL's camera-to-world, whose y and z point the other way.
local function camera_to_world(m)
  local rows = {}
  for i = 1, 3 do
    local position = -(m[1][i] * m[1][4] + m[2][i] * m[2][4] + m[3][i] * m[3][4])
    rows[i] = { m[1][i], -m[2][i], -m[3][i], position }
  end
  rows[4] = { 0, 0, 0, 1 }
  return rows
end

return function(views)
  local width, height = views[1].width, views[1].height
  local k, frames = views[1].camera:matrices(width, height), {}
  for i, view in ipairs(views) do
    local _, world_to_camera = view.camera:matrices(width, height)
    frames[i] = { file_path = view.name .. ".png", transform_matrix = camera_to_world(world_to_camera) }
  end
  return {
    camera_angle_x = 2 * math.atan(width / 2, k[1][1]), camera_model = "OPENCV",
    fl_x = k[1][1], fl_y = k[2][2], cx = k[1][3], cy = k[2][3], w = width, h = height,
    frames = frames,
  }
end
