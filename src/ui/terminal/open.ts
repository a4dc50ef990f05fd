import type { terminalService } from '../../protocol/terminal.ts'
import { hostClient } from '../common/host.ts'
import { toastOnError } from '../common/toast.ts'

const terminalClient = hostClient.getService<typeof terminalService>('terminal')
terminalClient.on('address', (address) => window.open(address, '_blank', 'noopener'))

/** Continues the conversation in the interactive `claude`. */
export function openTerminal(): void {
  void toastOnError(terminalClient.call('open'))
}
