import { html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { CircleCheck, FileArchive, FolderOpen, LoaderCircle, TriangleAlert } from 'lucide'
import { combineDisposables } from '../../common/disposable.ts'
import { getErrorMessage } from '../../common/errors.ts'
import type { AnimationName, InvalidPack, PetPack } from '../../protocol/pet.ts'
import { commonMessages } from '../common/common-messages.ts'
import { renderIcon } from '../common/icon.ts'
import { renderKeyedList } from '../common/repeat.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles, pageStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { addWindowListener } from '../common/window-listener.ts'
import '../common/remove-button.ts'
import { fieldStyles } from '../settings/fields.ts'
import { addDroppedPack, addPackFromFiles, addPackFromZip } from './add-pack.ts'
import { readDropData } from './drop-data.ts'
import { animationLabels, messages } from './gallery-messages.ts'
import { galleryStyles } from './gallery-styles.ts'
import './portrait.ts'
import { getLocalizedLabels, petClient } from './service.ts'
import { renderSizeField } from './settings.ts'

const isValidPack = (pack: PetPack | InvalidPack): pack is PetPack => !('errorMessage' in pack)

/** Lists the installed packs, with a live preview of one and controls to add more. */
@customElement('pet-gallery')
export class PetGallery extends LitElement {
  static override styles = [baseStyles, pageStyles, fieldStyles, galleryStyles]

  @state() private packs?: (PetPack | InvalidPack)[]
  @state() private previewedKey?: string
  @state() private animation: AnimationName = 'waving'
  @state() private isAdding = false
  @state() private addErrorMessage?: string
  readonly #pet = new ServiceStateController(this, petClient)

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      const refreshPacks = (): void => void this.#loadPacks()
      const subscription = petClient.on('packsChanged', refreshPacks)
      refreshPacks()
      // A pack may have been added to Codex's directory while the window was unfocused.
      return combineDisposables(subscription, addWindowListener('focus', refreshPacks))
    })
    this.addEventListener('dragover', () => this.toggleAttribute('dragging', true))
    this.addEventListener('dragleave', () => this.removeAttribute('dragging'))
    this.addEventListener('drop', (event) => {
      this.removeAttribute('dragging')
      void this.#trackAddition(addDroppedPack(readDropData(event)))
    })
  }

  override render(): unknown {
    const petState = this.#pet.value
    if (!this.packs || !petState)
      return html`<div class="empty spin" role="status" aria-label=${commonMessages.loading()}>${renderIcon(LoaderCircle, 22)}</div>`
    const validPacks = this.packs.filter(isValidPack)
    const previewedPack = validPacks.find(({ key }) => key === this.previewedKey) ?? petState.pack
    return html`
      ${petState.errorMessage ? this.#renderNotice(messages.fallbackTitle(), petState.errorMessage) : nothing}
      ${previewedPack ? this.#renderPreview(previewedPack, petState.size) : nothing}
      <div class="grid" role="group" aria-label=${messages.gallery()}>
        ${renderKeyedList(
          validPacks,
          ({ key }) => key,
          (pack) => this.#renderTile(pack, pack.key === previewedPack?.key),
        )}
      </div>
      ${this.#renderDropZone()}
      ${this.packs.map((pack) => (isValidPack(pack) ? nothing : this.#renderNotice(pack.key, pack.errorMessage, this.#renderRemoveButton(pack))))}
    `
  }

  #renderPreview(pack: PetPack, size: number): unknown {
    const { displayName, description } = getLocalizedLabels(pack)
    const useButton = html`<button class="primary" @click=${() => toastOnError(petClient.call('use', { key: pack.key }))}>${messages.use()}</button>`
    return html`<section class="card preview" aria-label=${messages.preview()}>
      <div class="hero row">
        <pet-portrait repeat size="132" .pack=${pack} .animation=${this.animation}></pet-portrait>
        <div class="column grow">
          <h2 class="one-line">${displayName}</h2>
          <p class="small">${description}</p>
          <div class="row">
            ${this.#isInUse(pack) ? html`<span class="tag good">${renderIcon(CircleCheck, 13)} ${messages.inUse()}</span>` : useButton}
            ${this.#renderRemoveButton(pack)}
          </div>
        </div>
      </div>
      <div class="animations">
        ${Object.entries(animationLabels).map(
          ([animation, getLabel]) =>
            html`<button class="quiet small" aria-pressed=${animation === this.animation} @click=${() => (this.animation = animation as AnimationName)}>${getLabel()}</button>`,
        )}
      </div>
      ${renderSizeField(size)}
    </section>`
  }

  #renderTile(pack: PetPack, isPreviewed: boolean): unknown {
    const { key, source } = pack
    const markInvalid = (): void => {
      this.packs = this.packs?.map((other) =>
        other.key === key ? { key, source, errorMessage: messages.decodeFailed() } : other,
      )
    }
    return html`<button aria-pressed=${isPreviewed} @click=${() => (this.previewedKey = key)}>
      <pet-portrait still size="72" .pack=${pack} @decode-error=${markInvalid}></pet-portrait>
      <span class="one-line">${getLocalizedLabels(pack).displayName}</span>
      <span class="muted small">${messages[source]()}</span>
      ${this.#isInUse(pack) ? html`<span class="selected" role="img" aria-label=${messages.inUse()}>${renderIcon(CircleCheck)}</span>` : nothing}
    </button>`
  }

  #renderDropZone(): unknown {
    const createBrowseHandler = (kind: string) => () =>
      this.renderRoot.querySelector<HTMLInputElement>(`input.${kind}`)?.click()
    return html`<div class="drop column">
        <strong role="status">${this.isAdding ? messages.adding() : messages.drop()}</strong>
        <p class="muted small">${messages.dropHint()}</p>
        <div class="row">
          <button ?disabled=${this.isAdding} @click=${createBrowseHandler('zip')}>${renderIcon(FileArchive)} ${messages.chooseZip()}</button>
          <button ?disabled=${this.isAdding} @click=${createBrowseHandler('directory')}>${renderIcon(FolderOpen)} ${messages.chooseDirectory()}</button>
        </div>
        <input class="zip" type="file" accept=".zip" hidden @change=${this.#handleFilesPicked} />
        <input class="directory" type="file" webkitdirectory hidden @change=${this.#handleFilesPicked} />
      </div>
      ${this.addErrorMessage ? html`<p class="notice bad" role="alert">${this.addErrorMessage}</p>` : nothing}`
  }

  #renderNotice(title: string, errorMessage: string, action: unknown = nothing): unknown {
    return html`<div class="notice attention row">
      ${renderIcon(TriangleAlert)}<p class="grow"><strong>${title}</strong><br /><span class="small">${errorMessage}</span></p>${action}
    </div>`
  }

  #renderRemoveButton({ key, source }: PetPack | InvalidPack): unknown {
    if (source !== 'added') return nothing
    return html`<bori-remove-button @remove=${() => toastOnError(petClient.call('remove', { key }))}></bori-remove-button>`
  }

  #isInUse(pack: PetPack): boolean {
    return pack.key === this.#pet.value?.pack?.key && !this.#pet.value.errorMessage
  }

  async #loadPacks(): Promise<void> {
    this.packs = (await toastOnError(petClient.call('list'))) ?? this.packs ?? []
  }

  #handleFilesPicked(event: Event): void {
    const input = event.target as HTMLInputElement
    const files = [...(input.files ?? [])]
    input.value = ''
    const [firstFile] = files
    if (!firstFile) return
    const [directoryName] = firstFile.webkitRelativePath.split('/')
    void this.#trackAddition(
      directoryName
        ? addPackFromFiles(
            files.map((file) => [file.webkitRelativePath, file]),
            directoryName,
          )
        : addPackFromZip(firstFile, firstFile.name),
    )
  }

  async #trackAddition(addition: Promise<PetPack | undefined>): Promise<void> {
    this.isAdding = true
    this.addErrorMessage = undefined
    try {
      this.previewedKey = (await addition)?.key ?? this.previewedKey
    } catch (error) {
      this.addErrorMessage = getErrorMessage(error)
    }
    this.isAdding = false
    await this.updateComplete
    this.renderRoot
      .querySelector(this.addErrorMessage ? '[role=alert]' : '.preview')
      ?.scrollIntoView({ block: 'nearest' })
  }
}
