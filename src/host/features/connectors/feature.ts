import { disposeAsync } from '../../../common/disposable.ts'
import { type ConnectorDraft, connectorsService } from '../../../protocol/connectors.ts'
import type { ChatApi } from '../../core/assistant/chat.ts'
import { createConfirmer } from '../../core/confirmer.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { createPresetDraft, parseConnectorDraft } from './draft.ts'
import { ConnectorRegistry } from './registry.ts'
import { addConnectorTools } from './tools.ts'

type ConnectorsDependencies = Pick<
  HostCore,
  'paths' | 'settings' | 'isTemporary' | 'parentTerminal' | 'services' | 'desktop' | 'permissions' | 'assistant'
>

export function createConnectors(
  core: ConnectorsDependencies,
  { chat }: { chat: Pick<ChatApi, 'conversation'> },
): Feature {
  const { paths, settings, services, desktop, assistant } = core
  const registry = new ConnectorRegistry(
    paths,
    async (request) => {
      const launch = assistant.getLaunch(chat.conversation.requestedDirectory)
      await (await import('./probe.ts')).probeConnectors(paths, launch, request)
    },
    () => chat.conversation.requestedDirectory,
  )

  function addConnector(draft: ConnectorDraft): string {
    const connector = parseConnectorDraft(draft)
    void registry.add(connector)
    return connector.name
  }

  const service = services.provide(connectorsService, {
    state: () => registry.state,
    commands: {
      add: addConnector,
      addPreset: ({ preset, token }) => addConnector(createPresetDraft(preset, token)),
      update: (edit) => registry.update(edit),
      setEnabled: ({ name, enabled }) => registry.setEnabled(name, enabled),
      remove: ({ name }) => registry.remove(name),
      test: ({ name }) => registry.test(name),
    },
  })
  assistant.addLaunchExtension(() => registry.getLaunchExtra())
  registry.changed.on(() => {
    service.notifyChanged()
    assistant.refreshProcesses()
  })
  settings.changed.on(() => service.notifyChanged())
  desktop.closed.on((surface) => surface === 'terminal' && registry.clearSignInStates())
  addConnectorTools(core, registry, createConfirmer(core))

  return { [Symbol.asyncDispose]: () => disposeAsync(registry) }
}
