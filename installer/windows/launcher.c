/* Runs `python -m erosiondesk` inside this process, so that the taskbar and Task Manager show
 * ErosionDesk, and so that the file stays locked, which tells Setup that a copy is running.
 *
 * It is built twice: for the window, and with CONSOLE defined for the command line.
 * PYTHON_DLL is the path of Python's DLL from the folder that holds the launcher. */

#include <windows.h>

#include <pathcch.h>
#include <stdio.h>
#include <stdlib.h>

typedef int (*PyMain)(int argc, wchar_t **argv);

static PyMain load_python(void)
{
    static wchar_t folder[PATHCCH_MAX_CCH], dll[PATHCCH_MAX_CCH];

    if (!GetModuleFileNameW(NULL, folder, ARRAYSIZE(folder))
        || FAILED(PathCchRemoveFileSpec(folder, ARRAYSIZE(folder)))
        || FAILED(PathCchCombineEx(dll, ARRAYSIZE(dll), folder, PYTHON_DLL, 0)))
        return NULL;

    /* Python's extension modules need the DLLs that are beside it. */
    wcscpy(folder, dll);
    PathCchRemoveFileSpec(folder, ARRAYSIZE(folder));
    AddDllDirectory(folder);

    HMODULE python = LoadLibraryExW(dll, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return python ? (PyMain)(void *)GetProcAddress(python, "Py_Main") : NULL;
}

static int fail(void)
{
    const char *advice = "ErosionDesk cannot start, because some of its files are missing or "
                         "damaged. Run its setup program again. Your records are not affected.";
#ifdef CONSOLE
    fprintf(stderr, "%s\n", advice);
#else
    MessageBoxA(NULL, advice, "ErosionDesk", MB_ICONERROR);
#endif
    return 1;
}

int wmain(int argc, wchar_t **argv)
{
    /* -B: write no bytecode, which the uninstaller would not know of. */
    wchar_t *first[] = {argv[0], L"-B", L"-m", L"erosiondesk"};
    int count = ARRAYSIZE(first) + argc - 1;
    wchar_t **arguments = calloc(count + 1, sizeof *arguments);
    PyMain py_main = load_python();

    if (!arguments || !py_main)
        return fail();
    memcpy(arguments, first, sizeof first);
    memcpy(arguments + ARRAYSIZE(first), argv + 1, (argc - 1) * sizeof *argv);

    /* A second start asks the first to come to the front, which it may do only with leave. */
    AllowSetForegroundWindow(ASFW_ANY);
    return py_main(count, arguments);
}
