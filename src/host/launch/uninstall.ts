import { getMessages } from '../../common/localization.ts'
import { isPackaged, type Paths } from '../../platform/paths.ts'
import { printLine } from '../cli/output.ts'
import { setConnected } from '../features/sessions/connect-command.ts'
import { disconnectSshHosts } from '../features/sessions/ssh-command.ts'
import { setLoginItem } from './login-item.ts'
import { quitBori } from './quit.ts'

const messages = getMessages('host', 'uninstall')

/** Quits Bori and removes everything that it installed outside `paths.home`. */
export async function uninstallBori(paths: Paths): Promise<void> {
  await quitBori(paths)
  await disconnectSshHosts(paths)
  await setConnected(paths, false, { isEveryProfile: true })
  await setLoginItem(undefined)
  printLine(messages.done({ home: paths.home }))
  printLine(isPackaged ? messages.app() : messages.npm())
}
