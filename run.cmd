@echo off
rem The twin of ./run for Windows. packaging\run.ps1 sets up and builds. The programs are started from here,
rem because PowerShell would mangle arguments such as "--csv -" and "--out=C:\x".
setlocal
set "root=%~dp0"
set "build=%root%build\release"
rem PowerShell 7 hands down its own list of modules, in which Windows PowerShell cannot find Get-FileHash.
set "PSModulePath="
set "task="
for %%t in (build package test bench) do if "%~1"=="%%t" set "task=%%t"
powershell -NoProfile -ExecutionPolicy Bypass -File "%root%packaging\run.ps1" %task%
if errorlevel 1 exit /b 1
set "PATH=%root%.conda\env\Library\bin;%root%.conda\env;%PATH%"
if defined task goto %task%
"%build%\phasebox.exe" %*
exit /b %errorlevel%

:test
set words=%*
ctest --test-dir "%build%" --output-on-failure %words:*test=%
exit /b %errorlevel%

:bench
set words=%*
cd /d "%root%"
"%build%\bench\phasebox_bench.exe" %words:*bench=%
exit /b %errorlevel%

:build
:package
exit /b 0
