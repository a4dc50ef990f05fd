import { css, html, nothing } from 'lit'
import { getErrorCode } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { formatMegabytes, getInstallPercent, installPhaseLabels } from '../../common/voice-labels.ts'
import type { InstallProgress } from '../../protocol/voice-providers.ts'
import { voiceClient } from './service.ts'

export const installMessages = getMessages('voice', 'installProgress')

export const installProgressStyles = css`
  .amount { min-width: 92px; text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
`

export function renderInstallProgress(name: string, progress: InstallProgress): unknown {
  const amount = `${formatMegabytes(progress.receivedBytes / 1e6)} · ${getInstallPercent(progress)}%`
  return html`<div class="row">
    <progress class="grow" max="100" value=${progress.phase === 'measuring' ? nothing : getInstallPercent(progress)} aria-label=${name}></progress>
    <span class="amount muted small">${progress.phase === 'downloading' ? amount : installPhaseLabels[progress.phase]()}</span>
  </div>`
}

/**
 * Starts or attaches to the install `id` and resolves to whether it succeeded. Errors are published in the service
 * state.
 */
export function startInstall(id: string): Promise<boolean> {
  return voiceClient
    .call('install', { id })
    .catch((error) =>
      getErrorCode(error) === 'install_running' ? voiceClient.call('attach', { id }) : Promise.reject(error),
    )
    .then(
      () => true,
      () => false,
    )
}
