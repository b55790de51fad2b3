@echo off
rem Installs what is missing, then runs the tests. Arguments go to pytest.
setlocal
rem Without Python on the PATH, "python" is only a link to the Store; the "py" launcher then finds it.
set "PYTHON=python"
python -c "" >nul 2>nul || set "PYTHON=py -3"
%PYTHON% "%~dp0bootstrap.py" test %*
exit /b %ERRORLEVEL%
