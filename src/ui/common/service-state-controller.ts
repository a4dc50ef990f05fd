import type { ReactiveControllerHost } from 'lit'
import type { ServiceClient } from '../../common/client.ts'
import { dispose } from '../../common/disposable.ts'
import type { ServiceDefinition } from '../../protocol/service.ts'

/** Calls `acquireResource` each time `element` is connected, and disposes the result when it is disconnected. */
export function acquireWhileConnected(element: ReactiveControllerHost, acquireResource: () => Disposable): void {
  let resource: Disposable | undefined
  element.addController({
    hostConnected: () => {
      resource = acquireResource()
    },
    hostDisconnected: () => dispose(resource),
  })
}

/** Exposes the state of `service` as `value`, and requests an update of `element` when it changes. */
export class ServiceStateController<S extends ServiceDefinition> {
  value?: S['state']

  constructor(element: ReactiveControllerHost, service: ServiceClient<S>) {
    acquireWhileConnected(element, () =>
      service.watch((state) => {
        this.value = state
        element.requestUpdate()
      }),
    )
  }
}
