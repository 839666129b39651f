// `dxc OPTION... FILE` hands one HLSL file to Microsoft's dxcompiler.dll, prints what that says, and
// fails if it is refused. It stands in for the dxc.exe of the Windows SDK, and writes no file.

#include <stdio.h>
#include <windows.h>

// MinGW has no dxcapi.h. These are the few members of DXC's interfaces that are needed.
#define INTERFACE_OF(name, members) \
    typedef struct name { struct { void *of_iunknown[3]; members } *calls; } name

typedef struct { const void *text; SIZE_T length; UINT encoding; } Source;
INTERFACE_OF(Blob, char *(*pointer)(void *); SIZE_T (*length)(void *););
INTERFACE_OF(Result, HRESULT (*status)(void *, HRESULT *); void *object;
             HRESULT (*errors)(void *, Blob **););
INTERFACE_OF(Compiler,
             HRESULT (*compile)(void *, Source *, wchar_t **, UINT32, void *, REFIID, Result **););

static const GUID COMPILER_CLASS = {
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID COMPILER_INTERFACE = {
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID RESULT_INTERFACE = {
    0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

static int fail(const char *cause) {
    fprintf(stderr, "dxc: %s\n", cause);
    return 2;
}

int wmain(int count, wchar_t **arguments) {
    static char text[16 << 20];
    FILE *file = count > 1 ? _wfopen(arguments[count - 1], L"rb") : NULL;
    if (!file) return fail("the last argument must be a file");
    Source source = {text, fread(text, 1, sizeof text, file), CP_UTF8};

    HRESULT (*create)(REFCLSID, REFIID, Compiler **) =
        (void *)GetProcAddress(LoadLibraryA("dxcompiler.dll"), "DxcCreateInstance");
    Compiler *compiler;
    if (!create || FAILED(create(&COMPILER_CLASS, &COMPILER_INTERFACE, &compiler)))
        return fail("dxcompiler.dll cannot be loaded");

    Result *result;
    HRESULT status;
    Blob *errors = NULL;
    if (FAILED(compiler->calls->compile(compiler, &source, arguments + 1, count - 1, NULL,
                                        &RESULT_INTERFACE, &result)) ||
        FAILED(result->calls->status(result, &status)))
        return fail("the compiler gave no answer");
    result->calls->errors(result, &errors);
    if (errors)
        fprintf(stderr, "%.*s", (int)errors->calls->length(errors), errors->calls->pointer(errors));
    return FAILED(status);
}
