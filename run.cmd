@echo off
rem The twin of ./run for Windows. The work is done by packaging\run.ps1.
powershell -NoProfile -ExecutionPolicy Bypass -File "%~dp0packaging\run.ps1" %*
exit /b %errorlevel%
