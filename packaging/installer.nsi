; The Windows installer. It is for one user, so it needs no administrator.
; build.py defines RELEASE, FILES, ICON and OUTPUT.

Unicode true
!ifndef NSIS_WIN32_MAKENSIS ; NSIS for Windows comes with 32-bit parts only, which serve as well
  Target amd64-unicode
!endif
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

Name "LogLog"
BrandingText "LogLog ${RELEASE}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\LogLog"

!include FileFunc.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define PROGRAM "$INSTDIR\loglog-gui.exe"
!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\LogLog"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "LogLog explores and classifies text.$\n$\nIt will be installed for you alone, \
  and added to the Start menu. Your labels and projects from an earlier version are kept."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "The program will be removed. Your projects stay where they are, \
  and your labels stay in $LOCALAPPDATA\LogLog."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows will not open a running program for writing.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "$INSTDIR\${FILE}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "LogLog is open. Close it, then try again." /SD IDCANCEL IDCANCEL`
      Abort "LogLog is still open, so nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

; Only what was installed, since a user may have saved their work in the same folder.
!macro RemoveProgram
  !insertmacro WaitUntilClosed loglog-gui.exe
  !insertmacro WaitUntilClosed loglog.exe
  RMDir /r "$INSTDIR\_internal"
  RMDir /r "$INSTDIR\licences"
  Delete "$INSTDIR\loglog.exe"
  Delete "${PROGRAM}"
!macroend

!macro Associate SUFFIX KIND TITLE
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}" "" "${KIND}"
  WriteRegStr HKCU "${CLASSES}\${KIND}" "" "${TITLE}"
  WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

!macro Dissociate SUFFIX KIND
  ReadRegStr $0 HKCU "${CLASSES}\${SUFFIX}" ""
  ${If} $0 == "${KIND}" ; or another program has taken it since
    DeleteRegKey HKCU "${CLASSES}\${SUFFIX}"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${KIND}"
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastBuild} 17763 ; as Qt requires
    MessageBox MB_ICONSTOP "LogLog needs 64-bit Windows 10 (version 1809) or newer." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram ; an earlier version's libraries must not mix with these
  SetOutPath "$INSTDIR"
  File /r "${FILES}"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\LogLog.lnk" "${PROGRAM}"

  !insertmacro Associate .llproj LogLog.Project "LogLog project"
  !insertmacro Associate .loglog LogLog.Model "LogLog model"
  ${RefreshShellIcons}

  WriteRegStr HKCU "${LISTING}" DisplayName "LogLog"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${RELEASE}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\LogLog.lnk"
  !insertmacro Dissociate .llproj LogLog.Project
  !insertmacro Dissociate .loglog LogLog.Model
  ${RefreshShellIcons}
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
