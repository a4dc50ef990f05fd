import type { LabelScope, RequestLabel, ResultLabel } from './labels.ts'

export interface MenuOption {
  key: string
  /** `deny` is a bare "no". A key with `none` is never pressed. */
  action: 'opt-out' | 'confirm' | 'other-number' | 'deny' | 'navigate' | 'has-code' | 'no-code' | 'none'
  scope: LabelScope
  /** The normalized description of `key`. */
  phrase: string
}

export interface InputRequest extends Pick<RequestLabel, 'input' | 'purpose'> {
  terminator?: string | undefined
}

export interface PromptResult {
  /** `implied-done` and `implied-already` name no object. `limited` is a success that leaves some ad texts running. */
  status: ResultLabel['status'] | 'implied-done' | 'implied-already' | 'limited' | 'transfer' | 'manual-step'
  /** True if a menu or an input request precedes the result, as it does a timeout message. */
  followsMenu: boolean
}

/** What a prompt offers, requests and reports, according to the allow-list or to labels that the guard accepted. */
export interface PromptMeaning {
  options: MenuOption[]
  request?: InputRequest | undefined
  result?: PromptResult | undefined
}
