import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { type ConsentRequest, permissionsService } from '../../protocol/permissions.ts'
import type { PermissionBroker } from './permissions/permissions.ts'
import type { ServiceRegistry } from './server/services.ts'

const messages = getMessages('host', 'confirmer')

/** The terminal of the command that started a temporary host. */
export interface ConsentTerminal {
  /** Resolves to false when `signal` aborts, and to undefined when the command has ended or has no terminal. */
  confirm(consent: Pick<ConsentRequest, 'title' | 'body'>, signal: AbortSignal): Promise<boolean | undefined>
}

/** Resolves when the user confirms. Rejects with the code `declined` or `nowhere_to_ask` otherwise. */
export type ConfirmAction = (
  consent: Omit<ConsentRequest, 'cancelLabel' | 'rows'>,
  signal: AbortSignal,
) => Promise<void>

/**
 * Returns a function that prompts on a channel that the requester cannot answer: a bubble or, in a temporary host,
 * `parentTerminal`. A client that has only the secret on disk can never confirm.
 */
export function createConfirmer({
  parentTerminal,
  services,
  permissions,
}: {
  parentTerminal?: ConsentTerminal
  services: ServiceRegistry
  permissions: PermissionBroker
}): ConfirmAction {
  return async (consent, signal) => {
    if (!parentTerminal && !services.hasPageSubscriber(permissionsService))
      throw new UserError(messages.noPage(), 'nowhere_to_ask')
    const isConfirmed = parentTerminal
      ? await parentTerminal.confirm(consent, signal)
      : Boolean(await permissions.confirm({ ...consent, cancelLabel: messages.cancelLabel() }, signal))
    if (isConfirmed === undefined) throw new UserError(messages.noTerminal(), 'nowhere_to_ask')
    if (!isConfirmed) throw new UserError(messages.declined(), 'declined')
  }
}
