; The setup program and its uninstaller. packing.py defines the names in capitals.
;
;   setup.exe [/S] [/WAIT=seconds] [/D=folder]
;
; Neither deletes recursively. Each removes the files that the installed list names, and then those
; folders that are empty, so an office that someone saved among the program's files is safe.

Target amd64-unicode
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include TextFunc.nsh
!include WinVer.nsh

!define APPS_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\ErosionDesk"
!define ENDING_KEY "Software\Classes\.erosiondesk"
!define OFFICE_TYPE "ErosionDesk.Office"
!define TYPE_KEY "Software\Classes\${OFFICE_TYPE}"
!define WINDOW "$INSTDIR\ErosionDesk.exe"
!define COMMAND "$INSTDIR\bin\erosiondesk.exe"
!define SHORTCUT "$SMPROGRAMS\ErosionDesk.lnk"
!define OLDEST_BUILD 17763 ; Windows 10 version 1809, the oldest that Qt 6 supports
!define WAIT_SECONDS 60
!define EXIT_STILL_RUNNING 3

Name "ErosionDesk"
OutFile "${SETUP}"
BrandingText "ErosionDesk ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\ErosionDesk"
InstallDirRegKey HKCU "${APPS_KEY}" "InstallLocation"

VIProductVersion "${FOUR_NUMBERS}"
VIAddVersionKey "FileDescription" "ErosionDesk Setup"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" ""
VIAddVersionKey "ProductName" "ErosionDesk"
VIAddVersionKey "ProductVersion" "${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs ErosionDesk ${VERSION} for you alone, and needs no \
    administrator.$\n$\nIf ErosionDesk is on this PC already, this version takes its place. Your \
    records, backups and settings stay as they are."
!define MUI_FINISHPAGE_TEXT "ErosionDesk is installed. You will find it in the Start menu."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_FINISHPAGE_RUN_TEXT "Open ErosionDesk now"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your records, backups and settings \
    stay where they are."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; Sets the error flag if the program is running, since Windows lets nobody write to it then.
!macro CheckNotRunning program
    ${If} ${FileExists} "${program}"
        FileOpen $R0 "${program}" a
        FileClose $R0
    ${EndIf}
!macroend

; It is never ended by force: it may hold a half-filled form, or be making its closing backup.
!macro WaitUntilClosed
    ${GetParameters} $0
    ${GetOptions} $0 "/WAIT=" $1
    ${IfThen} $1 == "" ${|} StrCpy $1 ${WAIT_SECONDS} ${|}
    ${Do}
        ClearErrors
        !insertmacro CheckNotRunning "${WINDOW}"
        !insertmacro CheckNotRunning "${COMMAND}"
        ${IfNot} ${Errors}
            ${Break}
        ${ElseIf} ${Silent}
        ${AndIf} $1 > 0
            IntOp $1 $1 - 1
            Sleep 1000
        ${ElseIfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONINFORMATION "ErosionDesk is open. \
            Close it, give it a moment to finish its backup, and press Retry." /SD IDCANCEL IDRETRY`
            SetErrorLevel ${EXIT_STILL_RUNNING}
            Quit
        ${EndIf}
    ${Loop}
!macroend

; A function, because a section redraws the progress bar at every instruction of a loop.
!macro DefineRemoveInstalledFiles prefix
Function ${prefix}RemoveInstalledFiles
    ; These go first and come back last, so that half a program cannot be started.
    Delete "${WINDOW}"
    Delete "${COMMAND}"
    FileOpen $0 "$INSTDIR\${CONTENTS}" r
    ${If} $0 != ""
        ${Do}
            FileReadUTF16LE $0 $1
            ${TrimNewLines} $1 $1
            StrCpy $2 $1 "" -1
            ${If} $1 == ""
                ${Break}
            ${ElseIf} $2 == "\"
                RMDir "$INSTDIR\$1"
            ${Else}
                Delete "$INSTDIR\$1"
            ${EndIf}
        ${Loop}
        FileClose $0
    ${EndIf}
FunctionEnd
!macroend
!insertmacro DefineRemoveInstalledFiles ""
!insertmacro DefineRemoveInstalledFiles "un."

!macro EditPath verb
    ExecWait '"$INSTDIR\runtime\pythonw.exe" -B "$INSTDIR\runtime\user_path.py" ${verb} "$INSTDIR\bin"'
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Function .onInit
    ${IfNot} ${AtLeastBuild} ${OLDEST_BUILD}
        MessageBox MB_ICONSTOP "ErosionDesk needs Windows 11, or Windows 10 from late 2018 on." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section "Files"
    !insertmacro WaitUntilClosed
    DetailPrint "Copying the program's files..."
    SetDetailsPrint none
    Call RemoveInstalledFiles

    ; The list comes first, so that an install that is cut short can be cleared away too.
    SetOutPath "$INSTDIR"
    File "${CONTENTS_SOURCE}"
    File /r "${TREE}/licenses"
    File /r "${TREE}/runtime"
    File "${TREE}/ErosionDesk.exe"
    SetOutPath "$INSTDIR\bin"
    File "${TREE}/bin/erosiondesk.exe"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
SectionEnd

Section "Ways to start it"
    SetOutPath "$PROFILE" ; the folder that it starts in
    CreateShortcut "${SHORTCUT}" "${WINDOW}"
    !insertmacro EditPath add

    WriteRegStr HKCU "${ENDING_KEY}" "" "${OFFICE_TYPE}"
    WriteRegStr HKCU "${TYPE_KEY}" "" "ErosionDesk office"
    WriteRegStr HKCU "${TYPE_KEY}\DefaultIcon" "" "${WINDOW},0"
    WriteRegStr HKCU "${TYPE_KEY}\shell\open\command" "" '"${WINDOW}" open "%1"'
    ${RefreshShellIcons}
SectionEnd

Section "Apps & features"
    WriteRegStr HKCU "${APPS_KEY}" "DisplayName" "ErosionDesk"
    WriteRegStr HKCU "${APPS_KEY}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${APPS_KEY}" "DisplayIcon" "${WINDOW},0"
    WriteRegStr HKCU "${APPS_KEY}" "InstallLocation" "$INSTDIR"
    WriteRegStr HKCU "${APPS_KEY}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
    WriteRegStr HKCU "${APPS_KEY}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD HKCU "${APPS_KEY}" "EstimatedSize" ${KIB}
    WriteRegDWORD HKCU "${APPS_KEY}" "NoModify" 1
    WriteRegDWORD HKCU "${APPS_KEY}" "NoRepair" 1
SectionEnd

Section "Uninstall"
    !insertmacro WaitUntilClosed
    DetailPrint "Removing the program's files..."
    SetDetailsPrint none
    !insertmacro EditPath remove
    Call un.RemoveInstalledFiles
    Delete "$INSTDIR\${CONTENTS}"
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"

    Delete "${SHORTCUT}"
    DeleteRegKey HKCU "${ENDING_KEY}"
    DeleteRegKey HKCU "${TYPE_KEY}"
    DeleteRegKey HKCU "${APPS_KEY}"
    ${RefreshShellIcons}
SectionEnd
