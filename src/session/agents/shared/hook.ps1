# Bori's hook on Windows. `bori disconnect` removes it. It records the session's state for Bori, and never answers the agent.
param($state)
# The installer replaces the next line.
$directory = ''

if ([Console]::In.ReadToEnd() -cnotmatch '"session_id":"([A-Za-z0-9_-]+)"') { return }
$path = [IO.Path]::Combine($directory, $Matches[1])
$hookProcess = Get-Process -Id $PID
# Windows PowerShell 5.1 has no Parent property.
$agentPid = if ($hookProcess.Parent) { $hookProcess.Parent.Id } else { ([wmi]"Win32_Process.Handle='$PID'").ParentProcessId }
# PowerShell starts slowly, so the event's time is the process's start time, and a later event may be recorded already.
$eventTime = $hookProcess.StartTime.ToUniversalTime()
if ([IO.File]::GetLastWriteTimeUtc($path) -gt $eventTime) { return }
[IO.File]::WriteAllText($path, "1`n$state`n$agentPid`n$PID`n`n`n`n$([Environment]::CurrentDirectory)`n")
[IO.File]::SetLastWriteTimeUtc($path, $eventTime)
