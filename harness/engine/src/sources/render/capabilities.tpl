{{- /*
`helm template --api-versions` appends to a built-in list that includes removed APIs, such as policy/v1beta1. This
template runs before all others, and gives every chart only the entries after the marker. KubeVersion becomes a map
because its methods need a pointer, which a template cannot take.
*/ -}}
{{- define "crdmatrix.setCapabilities" }}
  {{- $_ := set .chart "Capabilities" .capabilities }}
  {{- range .chart.Subcharts }}
    {{- template "crdmatrix.setCapabilities" dict "chart" . "capabilities" $.capabilities }}
  {{- end }}
{{- end }}
{{- $original := .Capabilities }}
{{- range $index, $entry := $original.APIVersions }}
  {{- if eq $entry "crdmatrix/marker" }}
    {{- $served := slice $original.APIVersions (add1 $index) }}
    {{- $version := $original.KubeVersion }}
    {{- $text := $version.Version }}
    {{- $kube := dict "GitVersion" $text "Major" $version.Major "Minor" $version.Minor "String" $text "Version" $text }}
    {{- $capabilities := dict "APIVersions" $served "KubeVersion" $kube "HelmVersion" $original.HelmVersion }}
    {{- template "crdmatrix.setCapabilities" dict "chart" $ "capabilities" $capabilities }}
  {{- end }}
{{- end }}
