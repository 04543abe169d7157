/* For the trial only. Qt's Windows plugin asks Windows.UI.ViewManagement.UISettings for the
 * theme's colours, and aborts on wine 8, which has no such class. This one says black on white. */

#include <windows.h>

enum { BACKGROUND = 0 }; /* of UIColorType */

typedef struct {
    const void *const *methods;
} Object;

static HRESULT WINAPI query_interface(Object *self, REFIID interface_id, Object **found)
{
    *found = self;
    return S_OK;
}

static ULONG WINAPI count_references(Object *self)
{
    return 1;
}

static HRESULT WINAPI absent(void)
{
    return E_NOTIMPL;
}

#define IINSPECTABLE query_interface, count_references, count_references, absent, absent, absent

static HRESULT WINAPI get_color_value(Object *self, int kind, BYTE argb[4])
{
    argb[0] = 255;
    argb[1] = argb[2] = argb[3] = kind == BACKGROUND ? 255 : 0;
    return S_OK;
}

static Object settings = {(const void *const[]){IINSPECTABLE, get_color_value, absent, absent}};

static HRESULT WINAPI activate_instance(Object *self, Object **made)
{
    *made = &settings;
    return S_OK;
}

static Object factory = {(const void *const[]){IINSPECTABLE, activate_instance}};

__declspec(dllexport) HRESULT WINAPI DllGetActivationFactory(void *class_name, Object **found)
{
    *found = &factory;
    return S_OK;
}
