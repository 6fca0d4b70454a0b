// Instancing and stereo macros. The renderer batches without a shader's help, and any uniform may differ between the
// objects of a batch, so an instanced property is an ordinary uniform and the rest expands to nothing.
#ifndef UNITY_INSTANCING_INCLUDED
#define UNITY_INSTANCING_INCLUDED

#define UNITY_SUPPORT_INSTANCING
#define UNITY_INSTANCING_BUFFER_START(block)
#define UNITY_INSTANCING_BUFFER_END(block)
#define UNITY_DEFINE_INSTANCED_PROP(Type, name) Type name;
// Before Unity 2017.3 it took the name alone.
#define UNITY_ACCESS_INSTANCED_PROP(...) SW_SECOND(__VA_ARGS__, __VA_ARGS__, 0)
#define SW_SECOND(first, second, ...) second
#define UNITY_INSTANCING_CBUFFER_START(block)
#define UNITY_INSTANCING_CBUFFER_END

#define UNITY_INSTANCE_ID
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define DEFAULT_UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_GET_INSTANCE_ID(from) 0
#define UNITY_SETUP_INSTANCE_ID(from)
#define DEFAULT_UNITY_SETUP_INSTANCE_ID(from)
#define UNITY_TRANSFER_INSTANCE_ID(from, to)

#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_VERTEX_OUTPUT_STEREO_EYE_INDEX
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(to)
#define UNITY_INITIALIZE_OUTPUT_STEREO_EYE_INDEX(to)
#define UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(from, to)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(from)
#define DEFAULT_UNITY_VERTEX_OUTPUT_STEREO
#define DEFAULT_UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(to)
#define DEFAULT_UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(from, to)
#define DEFAULT_UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(from)

#endif
