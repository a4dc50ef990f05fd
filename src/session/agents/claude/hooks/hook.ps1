# Bori's hook for Claude Code on Windows without Git Bash: the same steps as hook.sh.
# The timeouts apply to each read, which the host's heartbeat keeps short. A truncated reply throws.
# It is passed as one line, since execution policy bars script files: each statement ends in a semicolon,
# and only single quotes are used.
try {
  if ($env:BORI_OWN -eq '1') { exit 0 };
  $lines = [IO.File]::ReadAllLines([IO.Path]::Combine($boriRun, 'hooks.curl'));
  $mark, $format, $hostId, $proof = $lines[0].Split(' ');
  if ($format -ne '1' -or -not $proof) { exit 0 };
  $alivePath = [IO.Path]::Combine($boriRun, 'hooks.alive');
  $isLocked = try { [IO.File]::OpenRead($alivePath).Close(); $false } catch { [IO.File]::Exists($alivePath) };
  if (-not $isLocked) { exit 0 };
  $request = [Net.WebRequest]::Create($lines[1].Split([char]34)[1]);
  $request.Proxy = $null;
  $request.Method = 'POST';
  $request.AllowAutoRedirect = $false;
  $request.ServicePoint.Expect100Continue = $false;
  $request.Timeout = 5000;
  $request.ReadWriteTimeout = 5000;
  $request.Headers.Add($lines[2].Split([char]34)[1]);
  $request.Headers.Add('Bori-Pid', [string]$env:CLAUDE_PID);
  $request.Headers.Add('Bori-Entrypoint', [string]$env:CLAUDE_CODE_ENTRYPOINT);
  $body = $request.GetRequestStream();
  [Console]::OpenStandardInput().CopyTo($body);
  $body.Close();
  $response = $request.GetResponse();
  $reply = [IO.StreamReader]::new($response.GetResponseStream()).ReadToEnd();
  if ($reply.StartsWith($proof + '{', 'Ordinal') -and $reply.EndsWith('}', 'Ordinal')) {
    [Console]::Out.Write($reply.Substring($proof.Length));
  };
} catch {};
exit 0
