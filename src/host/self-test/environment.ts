import { join } from 'node:path'

/** What the system needs to start programs and to reach the display and the sound server. No credential matches. */
const INHERITED_VARIABLE_PATTERN = new RegExp(
  `^(${[
    'PATH|LANG|LANGUAGE|LC_\\w+|TZ|SHELL|USER|LOGNAME|LD_LIBRARY_PATH|__CF_USER_TEXT_ENCODING',
    'DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|PULSE_SERVER|GDK_SCALE|GDK_DPI_SCALE',
    'XDG_(RUNTIME_DIR|SESSION_TYPE|CURRENT_DESKTOP|DATA_DIRS)',
    'PATHEXT|COMSPEC|OS|WINDIR|SYSTEM(ROOT|DRIVE)|PROGRAM(DATA|W6432|FILES|FILES\\(X86\\))|CLAUDE_CODE_GIT_BASH_PATH',
  ].join('|')})$`,
  'i',
)

/** Returns the variables that name directories, all of them under `root`. */
export function getDirectoryVariables(root: string): Record<string, string> {
  const [home, temporary] = [join(root, 'home'), join(root, 'tmp')]
  return {
    HOME: home,
    TMPDIR: temporary,
    BORI_HOME: join(root, 'bori'),
    CLAUDE_CONFIG_DIR: join(root, 'claude'),
    ...(process.platform === 'win32' && {
      USERPROFILE: home,
      APPDATA: join(home, 'AppData', 'Roaming'),
      LOCALAPPDATA: join(home, 'AppData', 'Local'),
      TEMP: temporary,
      TMP: temporary,
    }),
  }
}

/** Returns the part of `userEnvironment` that the self-test's processes inherit. */
export function getInheritedVariables(userEnvironment: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    // An X client otherwise looks for this file in the temporary home.
    ...(userEnvironment.HOME && { XAUTHORITY: join(userEnvironment.HOME, '.Xauthority') }),
    ...Object.fromEntries(Object.entries(userEnvironment).filter(([name]) => INHERITED_VARIABLE_PATTERN.test(name))),
  }
}
