const OBJECT =
  '(all )?(our |these )?(future |further )?((marketing|promotional|advertising|campaign) )?(texts|(text )?messages|offers|promotions|marketing)'
const NUMBER = '((your|this|that|the) ((phone|mobile|telephone) )?number( you are calling from)?( \\{\\d+\\})?)'
const LIST = '(our|my|the) ((marketing|mailing|calling|contact|texting) )?list'
const BLOCK_LIST = '(our|the) (internal )?(do not (call|contact|text)|opt out) list'
const OPT_OUT = `(opt out( of (receiving )?${OBJECT}| ${NUMBER})?|unsubscribe( from (${OBJECT}|${LIST})| ${NUMBER})?|(stop( receiving)?|no longer receive) ${OBJECT}( from us)?|(be removed|remove ${NUMBER}|have ${NUMBER} removed)( from ${LIST})?|(be (placed on|added to)|add ${NUMBER} to) ${BLOCK_LIST})`
const TO = '(to|if you (would like|wish|want) to)'
const ENTER = `(${TO} ${OPT_OUT} )?(please )?enter`
const TERMINATOR = '( (followed by|(and )?then press|and press) <[#*]>)?'
const SUBJECT = `(thank you )?(you|${NUMBER}) (have|has|are|is|was)`
const OPTED_OUT = `(unsubscribed|opted out|removed)( (from|of) (${LIST}|${OBJECT}))?`
const PROCESSED = '(has been|was|is) (successfully )?(processed|received|completed?|confirmed)'

/** The standard English wordings, in lowercase and without commas. */
export const englishAllowList = {
  options: {
    'opt-out': [`${TO} ${OPT_OUT}`, `if you (no longer|do not) (wish|want) to receive ${OBJECT}`],
    confirm: ['if (this|that) is (correct|right)|for yes|to (confirm|continue)'],
    'other-number': ['to (re enter( it)?|try again|(enter|use|remove|opt out) (a different|another) number)'],
    deny: ['for no|if not|otherwise'],
    none: [
      `${TO} (speak|talk) (with|to) (an?|our) (agent|representative|operator|specialist)|for (sales|support|billing|customer service|store hours)`,
      `${TO} (cancel|(repeat|hear) (this|these) (menu|message|options)( again)?|resubscribe|opt back in|stay subscribed|(keep|continue) (receiving|getting) ${OBJECT})`,
    ],
  },
  requests: {
    phone: [
      `${ENTER} (your|the) (\\d+ digit )?((phone|mobile|telephone) number|((phone|mobile) )?number (you (want|would like) removed|you (want|wish|would like) to ${OPT_OUT}|to be removed))${TERMINATOR}`,
    ],
    code: [
      `${ENTER} the (\\d digit )?(opt out )?code (shown in|from|in) (your|the) (text|(text )?message)${TERMINATOR}`,
    ],
    private: [
      '[^<]*\\benter [^<]*(social security|date of birth|(card|account) number|\\bpin\\b|password|zip code)[^<]*(<[#*]>)?',
    ],
  },
  statements: {
    done: [
      `${SUBJECT}( now)?( been)?( successfully)? (${OPTED_OUT}|(added to|placed on) ${BLOCK_LIST})`,
      `your (opt out|unsubscribe)( request)? ${PROCESSED}|you will no longer receive ${OBJECT}( from us)?`,
    ],
    'implied-done': [`your request ${PROCESSED}`],
    already: [`${SUBJECT} already( been)? (${OPTED_OUT}|on ${BLOCK_LIST})`],
    'implied-already': ['your request (has|was) already (been )?(processed|received)'],
    failed: [
      'please (try|call) again later|(we are sorry )?we (could not|were unable to) (process|complete) your request( at this time)?',
    ],
    invalid: ['(sorry )?that (is|was) not a valid (entry|number|code|option)|invalid (entry|number|code|option)'],
    hold: ['please (hold|wait)|1 moment please'],
    person: ['((hello|hi) )?(how (can|may) i help( you)?( today)?|who (am i speaking (with|to)|is calling))\\??'],
    neutral: [
      `(welcome to|you have reached|this is) (the|our) (automated )?(opt out|unsubscribe|removal) (line|service|center)`,
      `(${NUMBER} is|you entered|you are calling from) \\{\\d+\\}|when (you are )?(finished|done) press <[#*]>`,
      'hello|welcome|goodbye|thanks|thank you( for calling)?|have a (nice|good|great) day|(we are )?sorry',
    ],
  },
  greetings: [
    '(thank you for calling|welcome to|you have reached)(?!.*(alert|notif|remind|text|messag|enrol|sign|opt|subscri))( [a-z]+){1,3}',
  ],
}
