# rejected: 400 CustomResourceDefinition in version "v1" cannot be ha … esourceDefinition: json: cannot unmarshal array into Go struct field CustomResourceDefinitionSpec.spec.scope of type v1.ResourceScope
# Found by `crdmatrix hunt`: seed 2, case 28 (definitions).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things0.hunt.test.}
spec: {group: hunt.test., names: {kind: Thing0, plural: things0}, scope: [], versions: []}
