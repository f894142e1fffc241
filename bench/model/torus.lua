-- Writes a binary PLY of a million triangles to the file that is named.
local AROUND, ACROSS = 1000, 500
local file <close> = assert(io.open(arg[1], "wb"))
file:write(([[
ply
format binary_little_endian 1.0
element vertex %d
property float x
property float y
property float z
element face %d
property list uchar int vertex_indices
end_header
]]):format(AROUND * ACROSS, 2 * AROUND * ACROSS))

for i = 0, AROUND - 1 do
  for j = 0, ACROSS - 1 do
    local a, b = 2 * math.pi * i / AROUND, 2 * math.pi * j / ACROSS
    local girth = 1 + 0.1 * math.sin(20 * a) * math.sin(8 * b)
    local reach = 3 + girth * math.cos(b)
    file:write(string.pack("<fff", reach * math.cos(a), girth * math.sin(b), reach * math.sin(a)))
  end
end

local function vertex(i, j) return i % AROUND * ACROSS + j % ACROSS end
for i = 0, AROUND - 1 do
  for j = 0, ACROSS - 1 do
    local a, b, c, d = vertex(i, j), vertex(i, j + 1), vertex(i + 1, j + 1), vertex(i + 1, j)
    file:write(string.pack("<Bi4i4i4Bi4i4i4", 3, a, b, c, 3, a, c, d))
  end
end
