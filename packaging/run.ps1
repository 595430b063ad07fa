# Sets up and builds for run.cmd. The libraries come from conda-forge; the compiler is Visual Studio's, which
# may not be redistributed, so "Build Tools for Visual Studio" with C++ must be installed.

param([ValidateSet('build', 'package', 'test', 'bench')][string]$Task = 'build')

Set-StrictMode -Version 3
$ErrorActionPreference = 'Stop'

[string]$root = Split-Path -Parent $PSScriptRoot
[string]$prefix = Join-Path $root '.conda\env'
[string]$build = Join-Path $root 'build\release'
[string]$releases = 'https://github.com/mamba-org/micromamba-releases/releases/latest/download'
if ($env:PHASEBOX_MICROMAMBA_URL) { $releases = $env:PHASEBOX_MICROMAMBA_URL }

function Write-Note([string]$Text) { [Console]::Error.WriteLine($Text) }

function Stop-Run([string]$Reason) {
    Write-Note "run: $Reason"
    exit 1
}

# Runs a tool with its output on standard error, and stops with $Failure if it fails.
function Invoke-Tool([string]$Tool, [string[]]$Words, [string]$Failure) {
    & $Tool @Words | Where-Object { $_ -notmatch 'Re-checking globbed|no work to do|Entering directory' } |
        ForEach-Object { Write-Note $_ }
    if ($LASTEXITCODE -ne 0) { Stop-Run $Failure }
}

function Save-Micromamba([string]$Path) {
    [string]$answer = $env:PHASEBOX_FETCH_MICROMAMBA
    if (-not $answer -and -not [Console]::IsInputRedirected) {
        $answer = Read-Host "Found no micromamba, mamba or conda. Download micromamba from $releases into .conda? [y/N]"
    }
    if ($answer -notlike 'y*') {
        Stop-Run 'install micromamba (https://mamba.readthedocs.io), mamba or conda, then run this again'
    }
    $null = New-Item -ItemType Directory -Force (Split-Path -Parent $Path)
    Invoke-WebRequest -UseBasicParsing "$releases/micromamba-win-64" -OutFile "$Path.part"
    Invoke-WebRequest -UseBasicParsing "$releases/micromamba-win-64.sha256" -OutFile "$Path.sha256"
    [string]$expected = (Get-Content -Raw -LiteralPath "$Path.sha256").Substring(0, 64)
    if ((Get-FileHash -LiteralPath "$Path.part").Hash -ne $expected) {
        Stop-Run 'the download of micromamba is damaged; try again'
    }
    Move-Item -Force -LiteralPath "$Path.part" $Path
}

function Find-Manager {
    [OutputType([string])]
    param()
    foreach ($name in 'micromamba', 'mamba', 'conda', $env:MAMBA_EXE, $env:CONDA_EXE) {
        if ($name -and (Get-Command $name -ErrorAction SilentlyContinue)) { return $name }
    }
    [string]$own = Join-Path $root '.conda\bin\micromamba.exe'
    if (-not (Test-Path -LiteralPath $own)) { Save-Micromamba $own }
    $env:MAMBA_ROOT_PREFIX = Join-Path $root '.conda\mamba'
    return $own
}

function Test-Compiler {
    [OutputType([bool])]
    param()
    return [bool](Get-Command cl -ErrorAction SilentlyContinue)
}

function Find-VisualStudio {
    [OutputType([string])]
    param()
    [string]$finder = "${env:ProgramFiles(x86)}\Microsoft Visual Studio\Installer\vswhere.exe"
    [string]$studio = ''
    if (Test-Path -LiteralPath $finder) {
        $studio = & $finder -latest -products * -requires Microsoft.VisualStudio.Component.VC.Tools.x86.x64 `
            -property installationPath
    }
    if (-not $studio) { Stop-Run 'install "Build Tools for Visual Studio" with C++, then run this again' }
    return $studio
}

# Installs a list of packages unless its stamp shows that it is there. $Verb is 'create' or 'update'.
function Install-PackageList([string]$Verb, [string]$File, [string]$StampName) {
    [string]$stamp = Join-Path $prefix $StampName
    [string]$wanted = $prefix + [IO.File]::ReadAllText($File)
    if ((Test-Path -LiteralPath $stamp) -and [IO.File]::ReadAllText($stamp) -ceq $wanted) { return }
    if (-not (Test-Compiler)) { $null = Find-VisualStudio }  # Said before anything is downloaded.
    [string]$manager = Find-Manager
    Write-Note 'run: installing the libraries into .conda'
    [string[]]$words = 'env', $Verb
    if ($Verb -eq 'create') {
        $prefix, $build | Where-Object { Test-Path -LiteralPath $_ } |
            ForEach-Object { Remove-Item -Recurse -Force -LiteralPath $_ }
    } elseif ($manager -like '*micromamba*') {
        $words = @('install')
    }
    $env:CONDA_ALWAYS_YES = $env:MAMBA_ALWAYS_YES = 'true'
    Invoke-Tool $manager ($words + @('--prefix', $prefix, '--file', $File)) 'could not install the packages'
    [IO.File]::WriteAllText($stamp, $wanted)
}

# Visual Studio takes seconds to set its variables, so that is done only when there is something to compile.
function Enter-Compiler {
    if (Test-Compiler) { return }
    [string]$studio = Find-VisualStudio
    Import-Module "$studio\Common7\Tools\Microsoft.VisualStudio.DevShell.dll"
    Enter-VsDevShell -VsInstallPath $studio -SkipAutomaticLocation -DevCmdArguments '-arch=x64 -no_logo' | Out-Null
}

function Invoke-Build([string[]]$Targets) {
    Install-PackageList create (Join-Path $root 'environment.yml') 'phasebox.stamp'
    [string]$tools = "$prefix\Library\bin"
    $env:PATH = "$tools;$prefix;$env:PATH"
    [string[]]$options = @()
    if ($Targets -contains 'phasebox_bench') {
        Install-PackageList update (Join-Path $root 'bench\environment.yml') 'bench.stamp'
        $options = @('-DPHASEBOX_BENCH=ON')
    }
    if ($options -or -not (Test-Path -LiteralPath "$build\build.ninja")) {
        Enter-Compiler
        $options += '-S', $root, '--preset', 'release', "-DCMAKE_PREFIX_PATH=$prefix\Library", '-DCMAKE_CXX_COMPILER=cl'
        Invoke-Tool "$tools\cmake.exe" $options 'CMake could not configure the build'
    }
    Invoke-Tool "$tools\ninja.exe" @('-C', $build, 'build.ninja') 'CMake could not configure the build'
    [string[]]$words = @('-C', $build) + $Targets
    # A dry run stops at the check for new source files, so ask about the rest from a copy of the manifest.
    Copy-Item -Force -LiteralPath "$build\build.ninja" "$build\dry-run.ninja"
    if (& "$tools\ninja.exe" -n -f dry-run.ninja @words | Select-String -Quiet 'no work to do') { return }
    Enter-Compiler
    Invoke-Tool "$tools\ninja.exe" $words 'the build failed'
}

switch ($Task) {
    'build' { Invoke-Build phasebox }
    'package' { Invoke-Build phasebox, package }
    'test' { Invoke-Build phasebox, tests }
    'bench' { Invoke-Build phasebox_bench, phasebox }
}
exit 0
