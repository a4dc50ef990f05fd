import { rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { runProgram } from '../../platform/child-process.ts'
import { readTextIfPresent, writePrivateFile } from '../../platform/files.ts'

const RUN_KEY = 'HKCU\\Software\\Microsoft\\Windows\\CurrentVersion\\Run'

/**
 * Returns an XDG autostart entry. The specification quotes an argument, then escapes it as a string, and reserves `%`.
 */
export function renderDesktopEntry(command: string[]): string {
  const quote = (argument: string): string =>
    `"${argument.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%').replaceAll('\n', '\\n')
  // With TryExec, the entry is ignored if its program does not exist.
  return `[Desktop Entry]\nType=Application\nName=Bori\nTryExec=${command[0]}\nExec=${command.map(quote).join(' ')}\n`
}

export function renderLaunchAgent(command: string[]): string {
  const strings = command.map(
    (argument) => `<string>${argument.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</string>`,
  )
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0"><dict>
<key>Label</key><string>pet.bori</string>
<key>ProgramArguments</key><array>${strings.join('')}</array>
<key>RunAtLoad</key><true/>
<key>ProcessType</key><string>Interactive</string>
</dict></plist>
`
}

/** Registers `command` to run at login, or removes the login item if `command` is undefined. */
export async function setLoginItem(command: string[] | undefined): Promise<void> {
  const { platform } = process
  if (platform === 'win32') {
    // `conhost.exe --headless` prevents a console program from opening a console window.
    const commandLine =
      command &&
      `${command.length > 1 ? 'conhost.exe --headless ' : ''}${command.map((argument) => `"${argument}"`).join(' ')}`
    const regArgs = commandLine ? ['add', RUN_KEY, '/t', 'REG_SZ', '/d', commandLine] : ['delete', RUN_KEY]
    const { code, stderr } = await runProgram('reg', [...regArgs, '/v', 'Bori', '/f'])
    // `reg delete` fails if the value does not exist.
    if (commandLine && code !== 0) throw new Error(stderr)
    return
  }
  const [path, render] =
    platform === 'darwin'
      ? [join(homedir(), 'Library', 'LaunchAgents', 'pet.bori.plist'), renderLaunchAgent]
      : [
          join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', 'bori.desktop'),
          renderDesktopEntry,
        ]
  if (!command) rmSync(path, { force: true })
  else if (readTextIfPresent(path) !== render(command)) writePrivateFile(path, render(command))
}
