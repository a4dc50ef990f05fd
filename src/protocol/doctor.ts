/** The result of checking one capability. `fix` is empty if `ok`. */
export interface CheckResult {
  name: string
  ok: boolean
  detail: string
  fix: string
  /** The chat requires this capability, so its failure makes `bori doctor` fail. Other capabilities are optional. */
  isEssential?: true
}
