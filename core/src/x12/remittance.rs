//! The 835, health care claim payment and advice, in versions 5010 and 4010.

use super::spec::{
    AMOUNT, Balance, DATE, Each, Element,
    From::{self, Own, RowOf},
    Identity, Kind, Loop, MANY,
    Member::{self, Segment},
    Need::{Optional, Required, Since5010, Vital, With},
    QUANTITY, SegmentRule, Set, TIME, TableRule, code, element, text, whole,
};
use crate::findings::catalogue::x12 as say;

pub const SET: Set = Set {
    id: "835",
    segments: SEGMENTS,
    root: &TRANSACTION,
    tables: TABLES,
    main: ("claims", "payment_amount", say::counted_claims),
    identity: Identity {
        field: "TRN02",
        columns: &["trace_number", "payer_identifier", "payee_id"],
        amount: "total_payment_amount",
    },
};

const PAID: usize = 0;
const CLAIM_CHARGE: usize = 1;
const CLAIM_PAID: usize = 2;
const LINE_CHARGE: usize = 3;
const LINE_PAID: usize = 4;
const ADJUSTED: usize = 5;
const WITHHELD: usize = 6;

#[rustfmt::skip]
const TRANSACTION: Loop = Loop {
    name: "transaction", opener: "ST", implied: false,
    members: &[
        (Segment("BPR"), Vital, 1), (Segment("TRN"), Required, 1), (Segment("CUR"), Optional, 1),
        (Segment("REF"), Optional, MANY), (Segment("DTM"), Optional, 1),
        (Member::Loop(&PAYER), Required, 1), (Member::Loop(&PAYEE), Required, 1),
        (Member::Loop(&HEADER), Optional, MANY), (Segment("PLB"), Optional, MANY),
    ],
    balance: Some(Balance {
        tallies: [CLAIM_PAID, WITHHELD, PAID], field: "BPR02", rule: "sum(CLP04) - sum(PLB)",
        differs: say::transaction_balance, negative: Some(say::negative_payment),
    }),
};

#[rustfmt::skip]
const PAYER: Loop = Loop {
    name: "1000A", opener: "N1*PR", implied: false, balance: None,
    members: &[
        (Segment("N3"), Required, 1), (Segment("N4"), Required, 1),
        (Segment("REF"), Optional, MANY), (Segment("PER"), Since5010, MANY),
    ],
};

#[rustfmt::skip]
const PAYEE: Loop = Loop {
    name: "1000B", opener: "N1*PE", implied: false, balance: None,
    members: &[
        (Segment("N3"), Optional, 1), (Segment("N4"), Optional, 1),
        (Segment("REF"), Optional, MANY), (Segment("RDM"), Optional, 1),
    ],
};

#[rustfmt::skip]
const HEADER: Loop = Loop {
    name: "2000", opener: "LX", implied: true, balance: None,
    members: &[(Segment("TS3"), Optional, 1), (Segment("TS2"), Optional, 1), (Member::Loop(&CLAIM), Required, MANY)],
};

#[rustfmt::skip]
const CLAIM: Loop = Loop {
    name: "2100", opener: "CLP", implied: false,
    members: &[
        (Segment("CAS"), Optional, MANY), (Segment("NM1"), Required, MANY), (Segment("MIA"), Optional, 1),
        (Segment("MOA"), Optional, 1), (Segment("REF"), Optional, MANY), (Segment("DTM"), Optional, MANY),
        (Segment("PER"), Optional, MANY), (Segment("AMT"), Optional, MANY), (Segment("QTY"), Optional, MANY),
        (Member::Loop(&LINE), Optional, 999),
    ],
    balance: Some(Balance {
        tallies: [CLAIM_CHARGE, ADJUSTED, CLAIM_PAID], field: "CLP04", rule: "CLP03 - sum(CAS)",
        differs: say::claim_balance, negative: None,
    }),
};

#[rustfmt::skip]
const LINE: Loop = Loop {
    name: "2110", opener: "SVC", implied: false,
    members: &[
        (Segment("DTM"), Optional, MANY), (Segment("CAS"), Optional, MANY), (Segment("REF"), Optional, MANY),
        (Segment("AMT"), Optional, MANY), (Segment("QTY"), Optional, MANY), (Segment("LQ"), Optional, MANY),
    ],
    balance: Some(Balance {
        tallies: [LINE_CHARGE, ADJUSTED, LINE_PAID], field: "SVC03", rule: "SVC02 - sum(CAS)",
        differs: say::service_balance, negative: None,
    }),
};

const REFERENCE: Element = text(1, 50);
const PROCEDURE: Element = element(Kind::Composite { second: true }, 2, 2);
const STATUSES: Kind =
    Kind::Code(&["1", "2", "3", "4", "19", "20", "21", "22", "23", "25"], &["5", "10", "13", "15", "16", "17", "27"]);
const CAS_REASON: Element = text(1, 5).need(With(1));
const CAS_AMOUNT: Element = AMOUNT.adds_to(ADJUSTED).need(With(-1));
const PLB_REASON: Element = element(Kind::Composite { second: false }, 2, 2).need(With(1));
const PLB_AMOUNT: Element = AMOUNT.adds_to(WITHHELD).need(With(-1));

#[rustfmt::skip]
const SEGMENTS: &[SegmentRule] = &[
    SegmentRule("CAS", &[
        element(Kind::Code(&["CO", "PR", "OA", "PI"], &["CR"]), 1, 2).required(),
        CAS_REASON.required(), CAS_AMOUNT.required(), QUANTITY, CAS_REASON, CAS_AMOUNT, QUANTITY,
        CAS_REASON, CAS_AMOUNT, QUANTITY, CAS_REASON, CAS_AMOUNT, QUANTITY,
        CAS_REASON, CAS_AMOUNT, QUANTITY, CAS_REASON, CAS_AMOUNT, QUANTITY,
    ]),
    SegmentRule("DTM", &[text(3, 3).required(), DATE.required(), TIME, text(2, 2), text(2, 3), text(1, 35)]),
    SegmentRule("SVC", &[
        PROCEDURE.required(), AMOUNT.adds_to(LINE_CHARGE).required(), AMOUNT.adds_to(LINE_PAID).required(),
        text(1, 48), QUANTITY, PROCEDURE, QUANTITY,
    ]),
    SegmentRule("REF", &[text(2, 3).required(), REFERENCE.required(), text(1, 80), text(1, 160)]),
    SegmentRule("AMT", &[text(1, 3).required(), AMOUNT.required(), text(1, 1)]),
    SegmentRule("NM1", &[
        text(2, 3).required(), code(&["1", "2"]).required(), text(1, 60), text(1, 35), text(1, 25), text(1, 10),
        text(1, 10), text(1, 2).need(With(1)), text(2, 80).need(With(-1)), text(2, 2), text(2, 3), text(1, 60),
    ]),
    SegmentRule("CLP", &[
        text(1, 38).required(), element(STATUSES, 1, 2).required(), AMOUNT.adds_to(CLAIM_CHARGE).required(),
        AMOUNT.adds_to(CLAIM_PAID).required(), AMOUNT, text(1, 2).required(), REFERENCE.need(Since5010), text(1, 2),
        text(1, 1), text(1, 2), text(1, 4), QUANTITY, QUANTITY, text(1, 1),
    ]),
    SegmentRule("LQ", &[text(1, 3).required(), text(1, 30).required()]),
    SegmentRule("QTY", &[text(2, 2).required(), QUANTITY.required(), text(1, 80), text(1, 30)]),
    SegmentRule("LX", &[whole(1, 6).required()]),
    SegmentRule("MOA", &[QUANTITY, AMOUNT, REFERENCE, REFERENCE, REFERENCE, REFERENCE, REFERENCE, AMOUNT, AMOUNT]),
    SegmentRule("MIA", &[
        QUANTITY.required(), AMOUNT, QUANTITY, AMOUNT, REFERENCE, AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT,
        AMOUNT, AMOUNT, AMOUNT, QUANTITY, AMOUNT, AMOUNT, AMOUNT, AMOUNT, REFERENCE, REFERENCE, REFERENCE, REFERENCE,
        AMOUNT,
    ]),
    SegmentRule("BPR", &[
        code(&["C", "D", "H", "I", "P", "U", "X"]).required(), AMOUNT.adds_to(PAID).required(),
        code(&["C", "D"]).required(), code(&["ACH", "CHK", "BOP", "FWT", "NON"]).required(), text(1, 10), text(2, 2),
        text(3, 12), text(1, 3), text(1, 35), text(10, 10), text(9, 9), text(2, 2), text(3, 12), text(1, 3),
        text(1, 35), DATE.need(Since5010), text(1, 3), text(2, 2), text(3, 12), text(1, 3), text(1, 35),
    ]),
    SegmentRule("TRN", &[text(1, 2).required(), REFERENCE.required(), text(10, 10).required(), REFERENCE]),
    SegmentRule("CUR", &[text(2, 3).required(), text(3, 3).required(), text(4, 10)]),
    SegmentRule("N1", &[text(2, 3).required(), text(1, 60).need(Since5010), text(1, 2), text(2, 80), text(2, 2), text(2, 3)]),
    SegmentRule("N3", &[text(1, 55).required(), text(1, 55)]),
    SegmentRule("N4", &[text(2, 30).required(), text(2, 2), text(3, 15), text(2, 3), text(1, 2), text(1, 30), text(1, 3)]),
    SegmentRule("PER", &[
        text(2, 2).required(), text(1, 60), text(2, 2), text(1, 256), text(2, 2), text(1, 256), text(2, 2),
        text(1, 256), text(1, 20),
    ]),
    SegmentRule("RDM", &[text(1, 2).required(), text(1, 60), text(1, 256)]),
    SegmentRule("TS3", &[
        REFERENCE.required(), text(1, 2).required(), DATE.required(), QUANTITY.required(), AMOUNT.required(), AMOUNT,
        AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT,
        AMOUNT, AMOUNT, QUANTITY, AMOUNT,
    ]),
    SegmentRule("TS2", &[
        AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT, AMOUNT, QUANTITY, AMOUNT, AMOUNT, QUANTITY, QUANTITY, QUANTITY,
        QUANTITY, QUANTITY, AMOUNT, QUANTITY, AMOUNT, AMOUNT, AMOUNT,
    ]),
    SegmentRule("PLB", &[
        REFERENCE.required(), DATE.required(), PLB_REASON.required(), PLB_AMOUNT.required(), PLB_REASON, PLB_AMOUNT,
        PLB_REASON, PLB_AMOUNT, PLB_REASON, PLB_AMOUNT, PLB_REASON, PLB_AMOUNT, PLB_REASON, PLB_AMOUNT,
    ]),
];

const fn at(within: &'static str, segment: &'static str, element: usize) -> From {
    From::Loop(within, segment, element, 0)
}

const TABLES: &[TableRule] = &[
    TableRule {
        name: "payments",
        rows: Each::Loop("transaction"),
        parent: None,
        columns: &[
            ("trace_number", at("transaction", "TRN", 2)),
            ("total_payment_amount", at("transaction", "BPR", 2)),
            ("payment_date", at("transaction", "BPR", 16)),
            ("handling_code", at("transaction", "BPR", 1)),
            ("credit_debit_flag", at("transaction", "BPR", 3)),
            ("payment_method", at("transaction", "BPR", 4)),
            ("payment_format", at("transaction", "BPR", 5)),
            ("currency", at("transaction", "CUR", 2)),
            ("payer_identifier", at("transaction", "TRN", 3)),
            ("receiver_id", at("transaction", "REF*EV", 2)),
            ("production_date", at("transaction", "DTM*405", 2)),
            ("payer_name", at("1000A", "N1", 2)),
            ("payer_id_qualifier", at("1000A", "N1", 3)),
            ("payer_id", at("1000A", "N1", 4)),
            ("payer_address", at("1000A", "N3", 1)),
            ("payer_city", at("1000A", "N4", 1)),
            ("payer_state", at("1000A", "N4", 2)),
            ("payer_zip", at("1000A", "N4", 3)),
            ("payer_technical_contact_name", at("1000A", "PER*BL", 2)),
            ("payer_technical_contact_qualifier", at("1000A", "PER*BL", 3)),
            ("payer_technical_contact_number", at("1000A", "PER*BL", 4)),
            ("payee_name", at("1000B", "N1", 2)),
            ("payee_id_qualifier", at("1000B", "N1", 3)),
            ("payee_id", at("1000B", "N1", 4)),
            ("payee_address", at("1000B", "N3", 1)),
            ("payee_city", at("1000B", "N4", 1)),
            ("payee_state", at("1000B", "N4", 2)),
            ("payee_zip", at("1000B", "N4", 3)),
        ],
    },
    TableRule {
        name: "claims",
        rows: Each::Loop("2100"),
        parent: Some("transaction"),
        columns: &[
            ("claim_id", at("2100", "CLP", 1)),
            ("claim_status", at("2100", "CLP", 2)),
            ("charge_amount", at("2100", "CLP", 3)),
            ("payment_amount", at("2100", "CLP", 4)),
            ("patient_responsibility", at("2100", "CLP", 5)),
            ("filing_indicator", at("2100", "CLP", 6)),
            ("payer_control_number", at("2100", "CLP", 7)),
            ("facility_type", at("2100", "CLP", 8)),
            ("frequency_code", at("2100", "CLP", 9)),
            ("drg_code", at("2100", "CLP", 11)),
            ("drg_weight", at("2100", "CLP", 12)),
            ("discharge_fraction", at("2100", "CLP", 13)),
            ("header_number", at("2000", "LX", 1)),
            ("patient_last_name", at("2100", "NM1*QC", 3)),
            ("patient_first_name", at("2100", "NM1*QC", 4)),
            ("patient_id_qualifier", at("2100", "NM1*QC", 8)),
            ("patient_id", at("2100", "NM1*QC", 9)),
            ("rendering_provider_entity_type", at("2100", "NM1*82", 2)),
            ("rendering_provider_name", at("2100", "NM1*82", 3)),
            ("rendering_provider_id_qualifier", at("2100", "NM1*82", 8)),
            ("rendering_provider_id", at("2100", "NM1*82", 9)),
            ("statement_from", at("2100", "DTM*232", 2)),
            ("statement_to", at("2100", "DTM*233", 2)),
            ("coverage_amount", at("2100", "AMT*AU", 2)),
            ("group_number", at("2100", "REF*1L", 2)),
        ],
    },
    TableRule {
        name: "services",
        rows: Each::Loop("2110"),
        parent: Some("2100"),
        columns: &[
            ("procedure_qualifier", From::Loop("2110", "SVC", 1, 1)),
            ("procedure_code", From::Loop("2110", "SVC", 1, 2)),
            ("charge_amount", at("2110", "SVC", 2)),
            ("payment_amount", at("2110", "SVC", 3)),
            ("units_paid", at("2110", "SVC", 5)),
            ("original_units", at("2110", "SVC", 7)),
            ("service_date", at("2110", "DTM*472", 2)),
            ("line_item_control_number", at("2110", "REF*6R", 2)),
            ("allowed_amount", at("2110", "AMT*B6", 2)),
        ],
    },
    TableRule {
        name: "adjustments",
        rows: Each::Repeat { segment: "CAS", first: 2, width: 3 },
        parent: Some("2100"),
        columns: &[
            ("service", RowOf("2110")),
            ("group_code", Own(1, 0)),
            ("reason_code", Own(2, 0)),
            ("amount", Own(3, 0)),
            ("quantity", Own(4, 0)),
        ],
    },
    TableRule {
        name: "provider_adjustments",
        rows: Each::Repeat { segment: "PLB", first: 3, width: 2 },
        parent: Some("transaction"),
        columns: &[
            ("provider_id", Own(1, 0)),
            ("fiscal_period_date", Own(2, 0)),
            ("reason_code", Own(3, 1)),
            ("reference_id", Own(3, 2)),
            ("amount", Own(4, 0)),
        ],
    },
];
