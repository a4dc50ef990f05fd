import { HostClient } from '../../common/client.ts'
import { UserError } from '../../common/errors.ts'
import { resolveUiLocale, setUiLocale } from '../../common/localization.ts'
import type { DesktopState, desktopService } from '../../protocol/desktop.ts'
import { SURFACES } from '../../protocol/shell.ts'

const RELOAD_TICKET_KEY = 'ticket'

function openSocket(ticket: string): Promise<HostClient | undefined> {
  const socket = new WebSocket(`ws://${location.host}/rpc?ticket=${encodeURIComponent(ticket)}`)
  return new Promise((resolve) => {
    socket.addEventListener('open', () => resolve(new HostClient(socket)))
    socket.addEventListener('close', () => resolve(undefined))
  })
}

async function connectToHost(): Promise<HostClient> {
  const ticket = location.hash.slice(1) || sessionStorage.getItem(RELOAD_TICKET_KEY) || ''
  sessionStorage.removeItem(RELOAD_TICKET_KEY)
  history.replaceState(null, '', location.pathname)
  // A reload ticket is valid only after the host has detected the previous page's disconnect.
  for (const delayMs of [100, 400, 1000]) {
    const client = await openSocket(ticket)
    if (client) return client
    await new Promise((resolve) => setTimeout(resolve, delayMs))
  }
  return showTicketRejection()
}

async function showTicketRejection(): Promise<never> {
  setUiLocale(resolveUiLocale('auto', navigator.language))
  ;(await import('./disconnected.ts')).showDisconnectedBanner('ticketRejected')
  return new Promise(() => {})
}

// A new URL pasted over this one differs only in its fragment, which does not trigger a reload.
addEventListener('hashchange', () => location.reload())

/** The page's connection to the host. Importing this module blocks until it is open and the UI locale is set. */
export const hostClient = await connectToHost()
export const desktopClient = hostClient.getService<typeof desktopService>('desktop')

export const surface = SURFACES.find((name) => location.pathname === `/${name}`) ?? 'panel'
const [key, initialState] = await Promise.all([
  desktopClient.call('registerPage', { surface }),
  new Promise<DesktopState>((resolve) => desktopClient.watch(resolve)),
])

/** False when the page is in a browser. */
export const isWindowed = initialState.isWindowed

setUiLocale(initialState.language)
document.documentElement.lang = initialState.language
desktopClient.watch(({ theme, isComposited, language }) => {
  Object.assign(document.body.dataset, { theme, composited: isComposited })
  if (language !== initialState.language) location.reload()
})

// Browsers may write session storage to disk, so the key is stored only on `pagehide`. It is then valid once.
addEventListener('pagehide', () => sessionStorage.setItem(RELOAD_TICKET_KEY, key))

// A dropped file would otherwise replace the page.
for (const type of ['dragover', 'drop']) addEventListener(type, (event) => event.preventDefault())

/** Posts `body` to the host's `route` and resolves with the response. Throws a UserError if the status is not 2xx. */
export async function postBytes(
  route: string,
  query: Record<string, string> = {},
  body: BodyInit = '',
): Promise<Response> {
  const url = `/bytes/${route}?${new URLSearchParams(query)}`
  const response = await hostClient.runWithHeartbeat(
    fetch(url, { method: 'POST', body, headers: { authorization: `Bearer ${key}` } }),
  )
  if (response.ok) return response
  const { message, code } = await response.json().catch(() => ({ message: response.statusText }))
  throw new UserError(message, code)
}
