import { z } from 'zod'
import { UserError } from '../../../common/errors.ts'
import { CONNECTOR_PRESETS } from '../../../protocol/connectors.ts'
import type { ConfirmAction } from '../../core/confirmer.ts'
import type { HostCore } from '../../core/core.ts'
import { joinCommand, parseConnectorDraft } from './draft.ts'
import { connectorMessages } from './messages.ts'
import type { ConnectorRegistry } from './registry.ts'
import { getSecrets } from './secrets.ts'

export function addConnectorTools(
  { assistant, desktop, isTemporary }: Pick<HostCore, 'assistant' | 'desktop' | 'isTemporary'>,
  registry: ConnectorRegistry,
  confirm: ConfirmAction,
): void {
  assistant.tools.add({
    name: 'list_connectors',
    description: 'Lists the MCP servers added to Bori, each with its state, its tools or its error.',
    input: z.object({}),
    isTrusted: true,
    run: async () => {
      await registry.test()
      return registry.state
    },
  })

  assistant.tools.add({
    name: 'add_connector',
    description:
      'Asks the user to add an MCP server; its tools arrive with the next message. Never take a token in the chat: for a preset or a server that needs a secret, set `form`, which opens a form for the user.',
    input: z.object({
      name: z.string().max(200).default(''),
      target: z.string().max(2000).default('').describe('An https address, or the command line of a stdio server'),
      form: z.enum([...CONNECTOR_PRESETS, 'custom']).optional(),
    }),
    isTrusted: true,
    run: async ({ name, target, form }, signal) => {
      if (form) {
        if (isTemporary)
          throw new UserError('The pet is not running. The user can start it with `bori`, then open Connectors.')
        desktop.openPanel('connectors', form)
        return 'The form is open. Nothing is added until the user fills it in.'
      }
      const connector = parseConnectorDraft({ name, target, secrets: [] })
      const { server } = connector
      // An environment variable can change a program's behaviour like an argument, and the confirmation prompt would
      // not show it.
      if (Object.keys(getSecrets(server)).length > 0) throw new UserError('Variables and headers go in the form.')
      registry.validateNewConnector(connector)
      const body =
        'url' in server
          ? [connectorMessages.willConnect(), server.url]
          : [connectorMessages.willRun(), joinCommand([server.command, ...server.args])]
      await confirm(
        { title: connectorMessages.addTitle({ name: connector.name }), body, confirmLabel: connectorMessages.add() },
        signal,
      )
      await registry.add(connector)
      return registry.state.connectors.find((added) => added.name === connector.name)
    },
  })
}
