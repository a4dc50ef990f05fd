import { html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { MOOD_ANIMATIONS } from './moods.ts'
import './portrait.ts'
import { petClient, petMoodClient } from './service.ts'

@customElement('browser-pet')
export class BrowserPet extends LitElement {
  readonly #pet = new ServiceStateController(this, petClient)
  readonly #petMood = new ServiceStateController(this, petMoodClient)

  override render(): unknown {
    const animation = MOOD_ANIMATIONS[this.#petMood.value?.mood ?? 'idle']
    return this.#pet.value && html`<pet-portrait .animation=${animation} .size=${this.#pet.value.size}></pet-portrait>`
  }
}

/** Renders the pet next to the panel in browser mode, where there is no pet window. */
export const renderBrowserPet = (): unknown => html`<browser-pet></browser-pet>`
