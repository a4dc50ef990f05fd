import { matchesAny } from '../rules/patterns.ts'
import * as words from './words.ts'

/** Returns `text` without what it declines or leaves unchanged, if the rest is an opt-out or a step of one. */
export function removeExcludedPart(text: string): string {
  const [part = ''] = text.match(words.EXCLUDED_PART) ?? []
  const rest = text.replace(part, '')
  return words.OPT_OUT_TOPIC.test(rest) ||
    (words.CONTINUATION.test(rest) && !words.OPT_OUT_TOPIC.test(part) && !words.OPT_IN.test(part))
    ? rest
    : text
}

/** Returns true if `text` names ads, no object, messages in general, or those of the business in `context`. */
export function isAboutAds(text: string, context: string): boolean {
  if (words.ESSENTIAL_OBJECT.test(text)) return false
  if (words.ADVERTISING.test(text)) return true
  const otherText = context.replaceAll(',', '').replace(text.replaceAll(',', ''), '')
  // In a call about ads, an unknown word before "texts" is the advertiser's name or product.
  if (words.AD_NOUN.test(otherText) && words.MESSAGE_NOUN.test(text) && !words.NOTICE_NOUN.test(text)) return true
  const modifier = text.slice(0, Math.max(0, text.search(words.KOREAN_HEAD_NOUN)))
  if (text.startsWith('수신거부', modifier.length)) return true
  const businessName = new RegExp(`${RegExp.escape(modifier.slice(-2))}(?!${words.NOTICE_NOUN.source})`)
  const isGenericWord = (word: string): boolean =>
    words.ENGLISH_GENERIC_WORDS.includes(word) || words.STOP.test(word) || otherText.split(/\W+/).includes(word)
  return (
    (words.KOREAN_GENERIC_MODIFIER.test(modifier) || (businessName.test(otherText) && words.MESSAGE_NOUN.test(text))) &&
    (text.match(words.ENGLISH_OBJECT) ?? []).every(isGenericWord)
  )
}

export function mentionsMessages(text: string): boolean {
  return matchesAny(text, words.MESSAGES, words.OPT_OUT_TOPIC)
}

/** Returns true if `clause` names a use of the user's number other than the opt-out, and does not deny that use. */
export function namesOtherPurpose(clause: string): boolean {
  return words.OTHER_PURPOSE.test(clause) && !words.DENIAL.test(clause)
}

export function prohibitsKey(clause: string, key: string): boolean {
  const marker = RegExp.escape(`<${key}>`)
  return new RegExp(`${marker}[을를은는]?(누르지|이아니)|\\b(not|never) press ${marker}`).test(clause)
}

export function statesSideEffect(clause: string): boolean {
  return words.SIDE_EFFECT.test(clause) && !words.DENIAL.test(clause)
}

export function requestsPrivateData(sentence: string, input: string): boolean {
  const isPrintedCode = input === 'code' && words.PRINTED_CODE.test(sentence)
  return words.PRIVATE_DATA.test(sentence.replace(/^.*(아닌|않으니|말고)/, '')) && !isPrintedCode
}

/** Returns true if `sentence` asks to enter the phone number, or its part named by `input`. */
export function requestsPhoneNumber(
  sentence: string,
  input: keyof typeof words.NUMBER_PART,
  hasMenu: boolean,
): boolean {
  // Beside a word for a code, or after a menu unless it is to be opted out, a bare "number" is not the phone number.
  const isPhoneNumber = (part: string): boolean =>
    words.PHONE_NOUN.test(part) || (!words.CODE_NOUN.test(part) && (!hasMenu || words.OPT_OUT_TOPIC.test(part)))
  return sentence
    .split(/<\d+>/)
    .some(
      (part) =>
        words.NUMBER_ENTRY.test(part) &&
        words.NUMBER_PART[input].test(part) &&
        (input === 'phone-last-4' || !words.SHORT_DIGIT_COUNT.test(part)) &&
        isPhoneNumber(part),
    )
}

/** Returns true if `sentence` states a purpose for the input other than an opt-out or one of its steps. */
export function statesOtherPurpose(sentence: string): boolean {
  const [purpose = ''] = sentence.match(words.STATED_PURPOSE) ?? []
  const isStep =
    matchesAny(purpose, /^$|변경|\bhelp\b/, words.CONTINUATION, words.ENTRY) || words.OPT_OUT_TOPIC.test(sentence)
  const isOther = !words.STOP.test(purpose) && (words.RECEIPT.test(purpose) || !isStep)
  return isOther || words.REVERSAL.test(sentence) || namesOtherPurpose(sentence)
}

export function tiesToOptOut(sentence: string): boolean {
  return matchesAny(sentence, words.STOP, words.ADVERTISING, /문자|메시지|\b(text|messag)/)
}

/** Returns true if `clause`, at or after a confirmation, sets a time limit or says that ad texts go on. */
export function limitsOptOut(clause: string): boolean {
  const keepsAds = words.CONTINUED_DELIVERY.test(clause) && words.MESSAGES.test(clause) && isAboutAds(clause, '')
  const isRestriction =
    /^but only\b/.test(clause) || (keepsAds && !isLimited(clause) && !/광고.{0,2}(외|제외)/.test(clause))
  return (words.TIME_LIMIT.test(clause) || isRestriction) && !words.PROCESSING_DELAY.test(clause)
}

/** Returns true if `text` limits an opt-out in time, or to a channel other than texts. */
export function isLimited(text: string): boolean {
  return (
    (words.TIME_LIMIT.test(text) && !words.PROCESSING_DELAY.test(text)) ||
    (words.OTHER_CHANNEL.test(text) && !words.TEXT_CHANNEL.test(text))
  )
}

/** Returns true if `text` undoes an opt-out, keeps the ads or commits the user to something. */
export function isHarmful(text: string): boolean {
  return matchesAny(text.replaceAll(',', ''), words.REVERSAL, words.OPT_IN, words.COMMITMENT)
}

/** Returns true if a key with `description` does anything but stop ad texts for good, or lead towards that. */
export function contradictsOptOut(description: string): boolean {
  const isSubscription = words.RECEIPT.test(description) && !matchesAny(description, words.STOP, words.NUMBER_NOUN)
  return isHarmful(description) || isSubscription || isLimited(description) || words.ESSENTIAL_OBJECT.test(description)
}

/** Returns true if `text` has words for stopping ads, and none that contradict them. */
export function describesOptOut(text: string, context: string): boolean {
  return words.STOP.test(text) && isAboutAds(text, context) && !contradictsOptOut(text) && !words.OPERATOR.test(text)
}

/** Returns true if `description` agrees to `question`, and agreeing neither does harm nor stops something else. */
export function describesAffirmation(description: string, question: string, context: string): boolean {
  const isProposal =
    words.QUESTION.test(question) && matchesAny(question, words.STOP, words.ADVERTISING) && !words.MATCH.test(question)
  // A remark on what the user will miss, will keep or may undo later offers nothing.
  const isRemark =
    !words.QUESTION.test(question) &&
    matchesAny(question, words.DENIAL, words.ESSENTIAL_OBJECT, /언제든|\b(any time|later)\b/)
  const isOffer =
    (isProposal && !describesOptOut(question, context)) ||
    (isHarmful(question) && !isRemark) ||
    (words.ADVERTISING.test(description) && !words.OPT_OUT_TOPIC.test(`${context} ${question}`))
  const isAgreement = words.AFFIRMATION.test(description) && !words.DIGRESSION.test(description)
  return isAgreement && isAboutAds(description, context) && (words.CONCESSION.test(description) || !isOffer)
}

/** Returns true if a "no" to `antecedent` refuses ads or an offer, and refuses neither the opt-out nor a notice. */
export function isRefusableOffer(antecedent: string, context: string): boolean {
  const isOptOut = describesOptOut(antecedent, context) && !/대신|전에|\b(instead|before)\b/.test(antecedent)
  return (
    (mentionsMessages(antecedent) || isHarmful(antecedent)) && !isOptOut && !words.ESSENTIAL_OBJECT.test(antecedent)
  )
}

/** Returns true if `description` rejects the number that was read back, or is about a number other than that one. */
export function describesCorrection(description: string, context: string): boolean {
  const namesNumber =
    matchesAny(description, words.NUMBER_NOUN, words.PHONE_NOUN) && !words.CURRENT_NUMBER.test(description)
  const isChoice = words.CORRECTION.test(description) || (namesNumber && !words.MATCH.test(description))
  return isChoice && (namesNumber || !words.MESSAGE_NOUN.test(description) || isAboutAds(description, context))
}

export function describesNavigation(description: string): boolean {
  return words.NAVIGATION.test(description) && !matchesAny(description, words.STOP, words.OPERATOR)
}

/** Returns false for a menu, a condition, an instruction, a question or a possibility. */
export function isAssertion(clause: string): boolean {
  return !clause.includes('<') && !words.HYPOTHETICAL.test(clause)
}

export function reportsCompletion(clause: string, context: string): boolean {
  const text = removeExcludedPart(clause.replaceAll(',', ''))
  // The noun for an opt-out also occurs in sentences that report something else.
  const isStopped =
    words.PAST_TENSE.test(text) && words.STOP_VERB.test(text.replace(/수신거부|opt out|unsubscribe\b/g, ''))
  const isComplete = (isStopped || words.COMPLETION.test(text)) && !words.PRELIMINARY_STEP.test(text)
  return isComplete && !contradictsOptOut(text) && isAboutAds(text, context)
}

export function retractsOptOut(clause: string): boolean {
  const text = clause.replaceAll(',', '')
  return words.NON_COMPLETION.test(text) || (words.REVERSAL.test(text) && words.COMPLETION.test(text))
}
