import { getMessages } from '../../../common/localization.ts'
import { inboxProviders } from '../../../phone/inbox/registry.ts'
import { PhoneStore } from '../../../phone/store.ts'
import { DEVICE_INBOX_IDS } from '../../../protocol/phone.ts'
import type { CheckProvider } from '../../core/checks.ts'

const messages = getMessages('phone', 'checks')

export const checkPhone: CheckProvider = async (paths) => {
  const { callCount, errors } = await new PhoneStore(paths.home, () => '').getOverview(0)
  const [firstError] = errors
  const ledgerCheck = {
    name: 'ledger',
    ok: !firstError,
    detail: firstError ?? messages.calls({ count: callCount }),
    fix: firstError ? messages.fixFile() : '',
  }
  const inboxChecks = await Promise.all(DEVICE_INBOX_IDS.flatMap((id) => inboxProviders[id].device.runCheck?.() ?? []))
  return [...inboxChecks, ledgerCheck]
}
