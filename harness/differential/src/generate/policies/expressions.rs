//! The expressions of policies. Many fail for some objects.

use serde_json::{Value as Json, json};

use super::objects::TargetKind;
use crate::generate::SeededRng;

/// Costs about 1,000,000, the limit for one expression, on the objects of a costly target.
pub(super) const COSTLY_CONDITION: &str =
    "object.data.long.contains(object.data.long) && !object.data.padding.contains('0123456789')";

/// These contain generated metadata, so no message may show them.
const OPAQUE_OPERANDS: &str = "object oldObject params namespaceObject request";
const LITERALS: &str = "'a' '1' 1 2.5 null true ['a','1'] {'a':'1'}";
const PARAM_OPERANDS: &str = "params==null params.data params.data.a params.data.b params.?data.?b.orValue('') \
    params.kind params.metadata.name params.metadata.labels has(params.metadata.uid)";
const CONTEXT_OPERANDS: &str = "request.operation request.name request.namespace request.kind request.kind.kind \
    request.resource request.requestKind.version request.requestResource.version request.subResource \
    request.options.kind request.options.fieldManager request.userInfo.username request.userInfo.groups \
    namespaceObject==null namespaceObject.metadata.name namespaceObject.metadata.labels \
    namespaceObject.metadata.annotations namespaceObject.spec namespaceObject.status.phase oldObject==null";
/// In these, `#` stands for `object` or `oldObject`.
const METADATA_OPERANDS: &str = "#.kind #.apiVersion #.metadata.name #.metadata.namespace #.metadata.labels \
    #.metadata.annotations #.metadata.generation #.metadata.finalizers has(#.metadata.uid) \
    has(#.metadata.resourceVersion) has(#.metadata.creationTimestamp) #.status";
/// In these, each `@` stands for an operand.
const CONDITIONS: &str = "@==@ @==@ @!=@ @<@ @␣in␣@ size(@)>1 @.startsWith('a') @.matches('^[a-z]+$') int(@)>=1 \
    type(@)==string type(@)==map type(@)==int @.all(x,x!=@) @.exists(x,x=='a') quantity(@).isInteger() has(@.a) \
    has(@.limits) @.?a.hasValue() (@+@)==@ @.split('-').size()==1 @!=null @==null @[0]==@ @[?@].hasValue() \
    sets.contains(@,@) @.isSorted() @.join('-')=='a-1' false false true";
const AUTHORIZER_CONDITIONS: &str = "authorizer.group('').resource('pods').check('get').allowed() \
    [1,2,3].all(x,authorizer.requestResource.check('get').allowed()) !authorizer.path('/a').check('get').allowed()";
const MESSAGES: &str = "'%s'.format([@]) '%s'.format([@]) '%s,%s'.format([@,@]) 'value:␣'+string(@) string(@) \
    '␣'+string(size(@))+'␣' 'a\\n'+string(@)";

const METADATA_PATHS: &str =
    "/metadata/labels/x /metadata/labels/tier /metadata/annotations/a /metadata/annotations /absent";
const METADATA_CONFIGURATIONS: &str =
    "metadata:Object.metadata{annotations:{'x':@}} metadata:Object.metadata{labels:{'tier':@}}";

/// What the expressions at one position in a policy can reference.
#[derive(Clone, Copy)]
pub(super) struct ExpressionScope {
    pub(super) kind: TargetKind,
    pub(super) has_params: bool,
    /// The variables are `v0`, `v1` and so on.
    pub(super) variable_count: usize,
}

impl ExpressionScope {
    /// Generates an expression of any type whose value is the same on every server.
    pub(super) fn generate_value(self, rng: &mut SeededRng) -> String {
        let operands = match rng.sample_index(12) {
            0 | 1 if self.variable_count > 0 => return format!("variables.v{}", rng.sample_index(self.variable_count)),
            2 if self.has_params => PARAM_OPERANDS,
            3 | 4 => LITERALS,
            5 | 6 => CONTEXT_OPERANDS,
            7 | 8 => METADATA_OPERANDS,
            _ => list_content_operands(self.kind),
        };
        rng.choose_word(operands).replace('#', &rng.choose_word("object object object oldObject"))
    }

    pub(super) fn generate_variable(self, rng: &mut SeededRng) -> String {
        fill_template(&rng.choose_word("@ @ @ dyn(@) [dyn(@)] size(dyn(@))"), || self.generate_value(rng))
    }

    pub(super) fn generate_condition(self, rng: &mut SeededRng) -> String {
        let operator = rng.choose_word("␣||␣ ␣&&␣");
        let terms = rng.generate_vec(1..=2, |rng| {
            let templates = if rng.sample_bool(5) { AUTHORIZER_CONDITIONS } else { CONDITIONS };
            fill_template(&rng.choose_word(templates), || {
                let opaque = rng.choose_word(OPAQUE_OPERANDS);
                let is_opaque = rng.sample_bool(8) && (self.has_params || opaque != "params");
                format!("dyn({})", if is_opaque { opaque } else { self.generate_value(rng) })
            })
        });
        terms.join(&operator)
    }

    pub(super) fn generate_message(self, rng: &mut SeededRng) -> String {
        fill_template(&rng.choose_word(MESSAGES), || format!("dyn({})", self.generate_value(rng)))
    }

    pub(super) fn generate_mutation(self, rng: &mut SeededRng) -> Json {
        let generate_value = |rng: &mut SeededRng| {
            if rng.sample_bool(40) {
                self.generate_value(rng)
            } else {
                rng.choose_word("'a' '1' object.metadata.name 2 true")
            }
        };
        let (paths, configurations) = list_mutation_targets(self.kind);
        if rng.sample_bool(45) {
            let templates = if rng.sample_bool(30) { METADATA_CONFIGURATIONS } else { configurations };
            let fields = fill_template(&rng.choose_word(templates), || generate_value(rng));
            return json!({"patchType": "ApplyConfiguration", "applyConfiguration": {"expression": format!("Object{{{fields}}}")}});
        }
        let operations = rng.generate_vec(1..=2, |rng| {
            let op = rng.choose_word("add add add remove replace test copy move");
            let [path, from] = [(); 2].map(|()| {
                let paths = if rng.sample_bool(30) { METADATA_PATHS } else { paths };
                rng.choose_word(paths)
            });
            format!("JSONPatch{{op: '{op}', path: '{path}', from: '{from}', value: {}}}", generate_value(rng))
        });
        json!({"patchType": "JSONPatch", "jsonPatch": {"expression": format!("[{}]", operations.join(", "))}})
    }
}

/// Replaces each `@` in `template` with a new operand.
fn fill_template(template: &str, mut generate_operand: impl FnMut() -> String) -> String {
    let pieces = template.split('@').map(str::to_owned);
    pieces.reduce(|text, piece| text + &generate_operand() + &piece).unwrap_or_default()
}

fn list_content_operands(kind: TargetKind) -> &'static str {
    match kind {
        TargetKind::ConfigMap => "#.data #.data.a #.data['b'] #.?data.?a.orValue('') #.immutable",
        TargetKind::Secret => "#.data #.data.a #.stringData #.type",
        TargetKind::Pod => {
            "#.spec #.spec.containers #.spec.containers[0].resources #.spec.containers[0].imagePullPolicy \
             #.spec.containers[0].resources.limits.cpu #.spec.containers[0].args #.spec.containers.map(c,c.name) \
             #.spec.securityContext #.spec.tolerations.map(t,t.key) #.spec.hostNetwork #.status.phase"
        }
        TargetKind::Deployment => {
            "#.spec #.spec.replicas #.spec.strategy #.spec.strategy.rollingUpdate.maxSurge #.spec.selector.matchLabels \
             #.spec.template.metadata #.spec.template.spec.containers[0].resources #.spec.paused"
        }
        TargetKind::Claim => "#.spec #.spec.accessModes #.spec.resources.requests.storage #.status.phase",
        TargetKind::ClusterRole => "#.rules #.rules[0].verbs has(#.rules) #.aggregationRule",
        TargetKind::Namespace => "#.spec #.spec.finalizers #.status.phase",
        TargetKind::Widget => {
            "#.spec #.spec.size #.spec.ratio #.spec.tier #.spec.tags #.spec.items #.spec.free.a #.spec.free.b"
        }
    }
}

/// Returns the paths for JSON patches, and the fields of apply configurations.
fn list_mutation_targets(kind: TargetKind) -> (&'static str, &'static str) {
    match kind {
        TargetKind::ConfigMap => ("/data/a /data/c /data /immutable", "data:{'c':@} immutable:@"),
        TargetKind::Secret => ("/data/a /stringData /type", "data:{'c':@} stringData:{'c':@} type:@"),
        TargetKind::Pod => (
            "/spec/hostNetwork /spec/hostname /spec/containers/0/image /spec/containers/1/name /spec/containers/0/args/- \
             /spec/containers/0/resources /spec/tolerations/0 /spec/tolerations/-1",
            "spec:Object.spec{hostname:@} spec:Object.spec{containers:[Object.spec.containers{name:'c1',image:@}]} \
             spec:Object.spec{containers:[Object.spec.containers{name:'c0',args:[@]}]} spec:Object.spec{hostPID:true}",
        ),
        TargetKind::Deployment => (
            "/spec/replicas /spec/paused /spec/strategy /spec/strategy/rollingUpdate/maxSurge /spec/template/metadata/labels/app",
            "spec:Object.spec{replicas:@} spec:Object.spec{selector:Object.spec.selector{matchLabels:{'app':@}}}",
        ),
        TargetKind::Claim => (
            "/spec/resources/requests/storage /spec/storageClassName /spec/accessModes/0",
            "spec:Object.spec{storageClassName:@} spec:Object.spec{resources:Object.spec.resources{requests:{'storage':@}}}",
        ),
        TargetKind::ClusterRole => ("/rules /rules/0/verbs/0 /rules/0/verbs/-", "rules:[Object.rules{verbs:[@]}]"),
        TargetKind::Namespace => (METADATA_PATHS, METADATA_CONFIGURATIONS),
        TargetKind::Widget => (
            "/spec/size /spec/ratio /spec/tier /spec/tags/0 /spec/tags/- /spec/free/a /spec/absent",
            "spec:Object.spec{size:@} spec:Object.spec{tier:@} spec:Object.spec{tags:[@]} spec:Object.spec{absent:@} \
             spec:Object.spec{items:[Object.spec.items{name:'b',a:@}]} spec:Object.spec{free:{'c':@}}",
        ),
    }
}
