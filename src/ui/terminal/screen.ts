import { FitAddon } from '@xterm/addon-fit'
import { Unicode11Addon } from '@xterm/addon-unicode11'
import { WebLinksAddon } from '@xterm/addon-web-links'
import { type ITheme, Terminal } from '@xterm/xterm'
import { copyToClipboard } from '../common/copy.ts'
import { desktopClient, isWindowed } from '../common/host.ts'
import { isComposing } from '../common/keys.ts'
import { toastOnError } from '../common/toast.ts'

const IS_WINDOWS = navigator.userAgent.includes('Windows')

function openLink(_event: MouseEvent, url: string): void {
  if (isWindowed) void toastOnError(desktopClient.call('openLink', { url }))
  else window.open(url, '_blank', 'noopener,noreferrer')
}

/** xterm does not accept CSS variables, so the theme uses computed colours. */
function getTheme(): ITheme {
  const { color: foreground, backgroundColor: background } = getComputedStyle(document.body)
  return { foreground, background, cursor: foreground, cursorAccent: background, selectionBackground: '#f4bd5a66' }
}

/** Returns true if xterm should process `event`. */
function handleKey(screen: Terminal, event: KeyboardEvent): boolean {
  if (event.type !== 'keydown' || isComposing(event)) return true
  // `event.code` is the physical key, which is the same with a Korean layout. F6 moves the focus out of the terminal.
  if (event.code === 'F6') return false
  // The browser handles the paste. Outside Windows, plain Ctrl+V is Claude Code's shortcut for pasting an image.
  if (event.ctrlKey && !event.altKey && event.code === 'KeyV' && (event.shiftKey || IS_WINDOWS)) return false
  if (event.ctrlKey && event.code === 'KeyC' && (event.shiftKey || screen.hasSelection())) {
    copyToClipboard(screen.getSelection())
    screen.clearSelection()
  } else if (event.key === 'Enter' && event.shiftKey) screen.input('\x1b\r')
  else return true
  event.preventDefault()
  return false
}

/** Creates an xterm instance that fills `parent` and resizes with it. */
export function createXterm(parent: HTMLElement): Terminal {
  const screen = new Terminal({
    allowProposedApi: true,
    fontFamily: getComputedStyle(parent).getPropertyValue('--mono'),
    fontSize: 13,
    theme: getTheme(),
    scrollback: 5000,
    // After the window grows, ConPTY redraws it and would overwrite the rows that xterm restores from the scrollback.
    windowsPty: IS_WINDOWS ? { backend: 'conpty' } : {},
    // Claude Code's colours are configured for the user's own terminal, which may have a light background.
    minimumContrastRatio: 4.5,
    linkHandler: {
      activate: openLink,
      hover: (_event, url) => parent.setAttribute('title', url),
      leave: () => parent.removeAttribute('title'),
    },
  })
  const fitAddon = new FitAddon()
  for (const addon of [fitAddon, new Unicode11Addon(), new WebLinksAddon(openLink)]) screen.loadAddon(addon)
  screen.unicode.activeVersion = '11'
  screen.attachCustomKeyEventHandler((event) => handleKey(screen, event))
  screen.open(parent)
  fitAddon.fit()
  new ResizeObserver(() => fitAddon.fit()).observe(parent)
  return screen
}
