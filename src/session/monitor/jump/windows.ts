import type { CommandRunner, JumpTarget } from './target.ts'

// Session values are passed as environment variables, never interpolated into the script.
const SCRIPT = `
$ErrorActionPreference = 'SilentlyContinue'
Add-Type -AssemblyName UIAutomationClient, UIAutomationTypes
$element = [Windows.Automation.AutomationElement]
function Find-Under($parent, $scope, $property, $value) {
  $parent.FindAll($scope, [Windows.Automation.PropertyCondition]::new($property, $value))
}
function Find-Tab($window) {
  Find-Under $window 'Descendants' $element::ControlTypeProperty ([Windows.Automation.ControlType]::TabItem) |
    Where-Object { $_.Current.Name.Contains($env:BORI_TITLE) } | Select-Object -First 1
}

$parents = @{}
Get-CimInstance Win32_Process | ForEach-Object { $parents[[int]$_.ProcessId] = [int]$_.ParentProcessId }
$windows = @()
$next = [int]$env:BORI_PID
for ($step = 0; $next -and -not $windows -and $step -lt 64; $step++) {
  if ((Get-Process -Id $next).Name -eq 'explorer') { break }
  $windows = @(Find-Under $element::RootElement 'Children' $element::ProcessIdProperty $next |
    Where-Object { $_.Current.ClassName -ne 'PseudoConsoleWindow' })
  $next = $parents[$next]
}

# As the default terminal, Windows Terminal is no ancestor of the shells it shows.
$terminalClass = 'CASCADIA_HOSTING_WINDOW_CLASS'
$terminals = @($windows | Where-Object { $_.Current.ClassName -eq $terminalClass })
if (-not $windows) { $terminals = @(Find-Under $element::RootElement 'Children' $element::ClassNameProperty $terminalClass) }
$chosen = $null
foreach ($terminal in $terminals) {
  $tab = Find-Tab $terminal
  if (-not $tab) { continue }
  $tab.GetCurrentPattern([Windows.Automation.SelectionItemPattern]::Pattern).Select()
  $chosen = $terminal
  break
}
if (-not $chosen) { $chosen = @($windows | Where-Object { $_.Current.Name.Contains($env:BORI_PROJECT) }) + $windows | Select-Object -First 1 }
if (-not $chosen) { exit 1 }

$frame = $chosen.GetCurrentPattern([Windows.Automation.WindowPattern]::Pattern)
if ($frame.Current.WindowVisualState -eq 'Minimized') { $frame.SetWindowVisualState('Normal') }
$null = (New-Object -ComObject WScript.Shell).AppActivate($chosen.Current.Name)
$chosen.SetFocus()
'found'
`

/** Focuses the Windows Terminal tab, or else the window of the nearest ancestor that has one, such as VS Code. */
export async function raiseWindowsWindow({ pid, title, project }: JumpTarget, run: CommandRunner): Promise<boolean> {
  const encoded = Buffer.from(SCRIPT, 'utf16le').toString('base64')
  const variables = { BORI_PID: String(pid), BORI_TITLE: title, BORI_PROJECT: project }
  const output = await run('powershell.exe', ['-NoProfile', '-NonInteractive', '-EncodedCommand', encoded], variables)
  return output?.includes('found') === true
}
