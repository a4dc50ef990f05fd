import { inboxMessages as messages } from '../../android/messages.ts'
import { findAdbProgram } from '../../android/programs.ts'
import type { DeviceInboxProvider } from '../provider.ts'

/** Reads an Android phone that is connected to the user's adb server. */
export const adbProvider: DeviceInboxProvider = {
  device: {
    name: 'Android',
    isAvailable: () => findAdbProgram(process.env) !== undefined,
    async read(aggregator, { phone = { serial: '', name: '' } }) {
      const { connectPhone } = await import('../../android/phones.ts')
      const { readAndroidInbox } = await import('../../android/inbox.ts')
      await using connection = await connectPhone(process.env, phone)
      const { rejectedNames } = await readAndroidInbox(connection.device, aggregator)
      if (rejectedNames.length > 0) aggregator.warning = messages.skipped({ stores: rejectedNames.join(', ') })
      return connection.phone.name
    },
  },
}
