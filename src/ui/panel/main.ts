import { showConnectionState } from '../common/disconnected.ts'
import { hostClient, isWindowed } from '../common/host.ts'
import './panel.ts'

if (!isWindowed) await import('./browser-layout.ts')
document.body.append(document.createElement(isWindowed ? 'bori-panel' : 'bori-browser-layout'))
showConnectionState(hostClient)
