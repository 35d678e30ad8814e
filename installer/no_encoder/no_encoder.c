/* Takes the place of x265, the encoder that libheif is linked to. Pageloom only decodes. */

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif
#define JOINED(name, release) name##release
#define OF_RELEASE(name, release) JOINED(name, release)

EXPORTED const void *OF_RELEASE(x265_api_get_, RELEASE)(int bits) { return 0; }
EXPORTED void x265_cleanup(void) {}
