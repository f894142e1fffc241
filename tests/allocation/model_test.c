/* The reader of glTF, and what is then done with a model. */
#include "trial.h"
#include <stdio.h>
#include <stdlib.h>

#define E trial_error

/* One triangle, twice: skinned and morphed with every attribute, and instanced. The buffer has its
 * corners, a time of 1, and twelve floats that serve for all else. */
static const char PUPPET[] =
    "{'asset':{'version':'2.0'},'extensionsUsed':['ACME_fur'],"
    "'nodes':[{'mesh':0,'skin':0,'name':'a'},{'children':[2],'camera':0},{'mesh':1,'extensions':{"
    "'KHR_lights_punctual':{'light':0},'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}}"
    "],"
    "'skins':[{'joints':[1,2]}],'cameras':[{}],'extensions':{'KHR_lights_punctual':{'lights':[{}]},"
    "'KHR_materials_variants':{'variants':[{}]}},"
    "'meshes':[{'weights':[0.5],'primitives':[{'material':0,'targets':[{'POSITION':0}],"
    "'attributes':{'POSITION':0,'NORMAL':0,'TEXCOORD_0':3,'TEXCOORD_1':3,'TANGENT':1,'COLOR_0':1,"
    "'JOINTS_0':1,'WEIGHTS_0':1}}]},{'primitives':[{'attributes':{'POSITION':0},'mode':5,"
    "'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}}]}],"
    "'materials':[{'name':'m','alphaMode':'BLEND','emissiveTexture':{'index':0,'texCoord':1},"
    "'emissiveFactor':[1,1,1],'pbrMetallicRoughness':{'metallicFactor':0},'extensions':{"
    "'KHR_materials_anisotropy':{'anisotropyTexture':{'index':0}},"
    "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.5,"
    "'diffuseTransmissionColorFactor':[1,0,0]}}},{'alphaMode':'BLEND','pbrMetallicRoughness':{"
    "'baseColorFactor':[0,1,0,0.5]},'extensions':{'KHR_materials_unlit':{}}}],"
    "'textures':[{'source':0}],'images':[{'uri':'data:;base64,UDMgMSAxIDI1NSAyNTUgMCAwCg=='}],"
    "'animations':[{'samplers':[{'input':2,'output':4}],"
    "'channels':[{'sampler':0,'target':{'node':2,'path':'translation'}}]}],"
    "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
    "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC4'},"
    "{'bufferView':0,'byteOffset':12,'componentType':5126,'count':1,'type':'SCALAR'},"
    "{'bufferView':0,'byteOffset':8,'componentType':5126,'count':3,'type':'VEC2'},"
    "{'bufferView':0,'byteOffset':24,'componentType':5126,'count':1,'type':'VEC3'}],"
    "'bufferViews':[{'buffer':0,'byteLength':84}],'buffers':[{'byteLength':84,'uri':'data:;base64,"
    "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAACAPwAAAAAAAAAAAAAAPwAAgD8AAAAAAAAAAAAAAD8A"
    "AIA/AAAAAAAAAAAAAAA/'}]}";

static RtShape *puppet(void) {
    FILE *file = fopen("a.gltf", "w");
    if (!file) abort();
    for (const char *c = PUPPET; *c; c++) fputc(*c == '\'' ? '"' : *c, file);
    if (fclose(file)) abort();
    return shape(rt_model("a.gltf", &(RtModelOptions){0}, NULL, E));
}

static void posed_and_taken_apart(void) {
    RtShape *model = shape(rt_shape_tag(puppet(), 1, E));
    model = shape(rt_model_pose(model, &(RtPose){1, 0.5, 1}, NULL, E));
    RtPartChange changes[2] = {{.material = material(rt_model_part_material(model, 0, E))}};
    model = shape(rt_model_with(model, changes, E));
    RtFrame frame = rt_frame_default();
    must(rt_model_cameras(model, &frame.camera, E));
    RtShape *all[] = {model, shape(rt_model_part_shape(model, 1, E)),
                      shape(rt_model_light(model, 0, E))};
    frame.world = shape(rt_group(all, 3, E));
    frame.camera.lookfrom = rt_vec3(0.2, 1.2, 0.3);
    frame.width = frame.height = frame.samples = 2;
    RtRenderer *tracer = renderer(rt_renderer_new(1, E));
    must(rt_renderer_start(tracer, &frame, E));
    rt_renderer_run(tracer, INFINITY);
    give_image(rt_renderer_image(tracer));
}

START_TEST(a_gltf_gives_an_error_or_the_right_pose) {
    fail_each_allocation(posed_and_taken_apart, "a.gltf");
}
END_TEST

void add_model_tests(TCase *tests) {
    tcase_add_test(tests, a_gltf_gives_an_error_or_the_right_pose);
}
