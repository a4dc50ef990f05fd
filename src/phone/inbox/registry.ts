import type { DeviceInboxId, InboxId } from '../../protocol/phone.ts'
import type { DeviceInboxProvider, InboxProvider } from './provider.ts'
import { adbProvider } from './providers/adb.ts'
import { androidProvider } from './providers/android.ts'
import { messagesProvider } from './providers/messages.ts'
import { pastedProvider } from './providers/pasted.ts'
import { tableProvider } from './providers/table.ts'

/** A file is read by the first provider whose format matches. */
export const inboxProviders: { [Id in InboxId]: Id extends DeviceInboxId ? DeviceInboxProvider : InboxProvider } = {
  messages: messagesProvider,
  adb: adbProvider,
  android: androidProvider,
  pasted: pastedProvider,
  table: tableProvider,
}

/** The inbox for a scan request that has no `inbox`, `file` or `text`. */
export const DEFAULT_INBOX_ID: DeviceInboxId = 'messages'
