import { css, html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { live } from 'lit/directives/live.js'
import { getMessages } from '../../common/localization.ts'
import type { VaultSetup } from '../../protocol/vault.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { fieldStyles, renderField, renderTextField } from '../settings/fields.ts'
import { vaultClient } from './service.ts'

const messages = getMessages('vault', 'settings')

const saveDirectory = (path: string): Promise<void> => vaultClient.call('setDirectory', { path })

/** Selects the vault: the built-in one, one that Obsidian lists, or a typed path. */
@customElement('bori-vault-picker')
export class VaultPicker extends LitElement {
  static override styles = [
    baseStyles,
    fieldStyles,
    css`
      [role='radiogroup'] { border-bottom: 1px solid var(--line); overflow-wrap: anywhere; }
      p { margin-bottom: var(--space-3); overflow-wrap: anywhere; }
    `,
  ]

  /** The value of `vault.folder`. */
  @property() path = ''
  @state() private setup?: VaultSetup

  override connectedCallback(): void {
    super.connectedCallback()
    // The settings page is reattached when it is opened again.
    if (this.hasUpdated) void this.#loadSetup()
  }

  override willUpdate(changed: PropertyValues): void {
    if (changed.has('path')) void this.#loadSetup()
  }

  override render(): unknown {
    const { setup } = this
    return html`${setup?.knownVaults.length ? this.#renderChoices(setup) : nothing}
      ${renderTextField(saveDirectory, this.path, messages.directory(), { hint: messages.hint(), placeholder: messages.defaultDirectory() })}
      ${setup?.errorMessage ? html`<p class="notice bad small" role="alert">${setup.errorMessage}</p>` : nothing}
      ${setup && !setup.errorMessage ? html`<p class="muted small">${setup.opensInObsidian ? messages.opensInObsidian() : messages.opensInPanel()}</p>` : nothing}`
  }

  #renderChoices({ knownVaults, directory, isBuiltIn }: VaultSetup): unknown {
    const renderChoice = (label: string, path: string, isSelected: boolean): unknown => {
      const selectVault = (): unknown => toastOnError(saveDirectory(path)).then(() => this.#loadSetup())
      const radio = html`<input type="radio" name="vault" .checked=${live(isSelected)} @change=${selectVault} />`
      return renderField(label, radio, { hint: path })
    }
    return html`<div role="radiogroup" aria-label=${messages.knownVaults()}>
      ${renderChoice(messages.defaultDirectory(), '', isBuiltIn)}
      ${knownVaults.map((vault) => renderChoice(vault.name, vault.directory, !isBuiltIn && vault.directory === directory))}
    </div>`
  }

  async #loadSetup(): Promise<void> {
    const { path } = this
    const setup = await toastOnError(vaultClient.call('getSetup'))
    if (path === this.path) this.setup = setup
  }
}
